package io.redoubt.server.resp;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.metrics.CommandStats;
import io.redoubt.server.metrics.CommandStats.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Adds one connection's calls and errors to the node's, on its event loop. A run of one command
 * costs a single look-up and a single shared write.
 */
final class Tally {
  private final CommandStats stats;
  private @Nullable Command repeated;
  private @Nullable Counters counters;
  private int unpublished;
  private boolean untaken;

  Tally(CommandStats stats) {
    this.stats = stats;
  }

  @SuppressWarnings("ReferenceEquality") // Each row is one object, and comparing rows is slow.
  void start(Command command) {
    if (command != repeated) {
      publish();
      repeated = command;
      counters = stats.of(command.name());
    }
    unpublished++;
    untaken = true;
  }

  /** For a request that was refused before it started. Unknown commands are not listed. */
  void reject(@Nullable Command command) {
    if (command != null) {
      stats.of(command.name()).rejected.increment();
    }
  }

  /** The counters of the request at hand, or null if it started no command. Call it once. */
  @Nullable Counters take() {
    Counters taken = untaken ? counters : null;
    untaken = false;
    return taken;
  }

  void replied(@Nullable Counters taken, Reply reply) {
    if (reply instanceof Reply.Refusal refusal) {
      failed(taken, refusal.text());
    } else if (reply instanceof Reply.Failure failure) {
      failed(taken, failure.text());
    }
  }

  void publish() {
    if (counters != null && unpublished > 0) {
      counters.calls.add(unpublished);
      unpublished = 0;
    }
  }

  private void failed(@Nullable Counters taken, String error) {
    stats.error(error);
    if (taken != null) {
      taken.failed.increment();
    }
  }
}
