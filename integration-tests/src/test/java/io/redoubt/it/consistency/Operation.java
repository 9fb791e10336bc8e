package io.redoubt.it.consistency;

import com.google.common.base.Splitter;
import io.redoubt.it.consistency.Command.Kind;
import io.redoubt.it.consistency.Command.Shape;
import io.redoubt.it.harness.Resp;
import java.util.List;
import java.util.Optional;

/**
 * A command and what came of it, timed on one clock for all clients.
 *
 * @param lane names commands that must take effect in the order in which the history lists them
 * @param reply in RESP2's terms, whichever way the command travelled
 */
record Operation(String lane, Command command, long startNanos, long endNanos, Resp reply) {
  /** Stands in for the reply that a broken connection swallowed. */
  static final Resp DISCONNECTED = Resp.error("UNCERTAIN The connection broke");

  enum Outcome {
    ACKNOWLEDGED,
    NOT_APPLIED,
    /** EXEC found that a watched key had changed. */
    ABORTED,
    UNKNOWN,
    /** An error that no fault excuses. */
    UNEXPECTED;

    static Outcome of(Resp reply) {
      if (!reply.isError()) {
        return ACKNOWLEDGED;
      }
      return switch (Splitter.on(' ').splitToList(reply.text()).get(0)) {
        case "CLUSTERDOWN", "TRYAGAIN" -> NOT_APPLIED;
        case "UNCERTAIN" -> UNKNOWN;
        default -> UNEXPECTED;
      };
    }
  }

  Outcome outcome() {
    return kind() == Kind.COMMIT && reply.isNil() ? Outcome.ABORTED : Outcome.of(reply);
  }

  boolean isAcknowledged() {
    return outcome() == Outcome.ACKNOWLEDGED;
  }

  Kind kind() {
    return command.kind();
  }

  boolean writes() {
    return command.writes();
  }

  String key() {
    return command.key();
  }

  /** The last instant at which it can have taken effect. */
  long latestNanos() {
    return isAcknowledged() ? endNanos : Long.MAX_VALUE;
  }

  /** Whether the reply has two parts, as it does for both keys of a pair. */
  boolean hasTwoParts() {
    return reply.items() != null && reply.items().size() == 2;
  }

  /** The reply, or for a pair the part about its first key. */
  Resp result() {
    return kind().shape == Shape.PAIR && hasTwoParts() ? reply.asList().get(0) : reply;
  }

  /** What a pop or move says that it took. */
  Optional<String> element() {
    return isAcknowledged() && !reply.isNil()
        ? Optional.of((hasTwoParts() ? reply.asList().get(1) : reply).asText())
        : Optional.empty();
  }

  /** What an acknowledged read saw. */
  List<String> tokens() {
    return result().isNil()
        ? List.of()
        : Splitter.fixedLength(Command.TOKEN_LENGTH).splitToList(result().asText());
  }

  @Override
  public String toString() {
    return "[%s: %s -> %s, %.3f to %.3f ms]"
        .formatted(lane, command, reply, startNanos / 1e6, endNanos / 1e6);
  }
}
