package io.redoubt.it.consistency;

import static io.redoubt.it.consistency.Anomaly.Kind.CROSSED_REPLY;
import static io.redoubt.it.consistency.Anomaly.Kind.DISHONEST_ERROR;
import static io.redoubt.it.consistency.Anomaly.Kind.DIVERGENT_READ;
import static io.redoubt.it.consistency.Anomaly.Kind.DOUBLED_WRITE;
import static io.redoubt.it.consistency.Anomaly.Kind.LOST_WRITE;
import static io.redoubt.it.consistency.Anomaly.Kind.RESURRECTION;
import static io.redoubt.it.consistency.Anomaly.Kind.TORN_BLOCK;
import static io.redoubt.it.consistency.Anomaly.Kind.UNEXPECTED_ERROR;
import static io.redoubt.it.consistency.Anomaly.Kind.WRONG_LENGTH;
import static java.util.Comparator.comparingLong;

import io.redoubt.it.consistency.Command.Shape;
import io.redoubt.it.consistency.Operation.Outcome;
import io.redoubt.it.harness.Resp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides whether a history keeps Redoubt's promises, in time linear in its size.
 *
 * <p>No search is needed: tokens are unique, so a list's final value spells out the order of its
 * writes, and a read's length tells between which two it fell. The history must therefore end with
 * a read of every list, begun after all else has ended. {@link QueueChecker} judges the queues.
 */
final class Checker {
  private final List<Anomaly> anomalies = new ArrayList<>();
  private final Precedence precedence = new Precedence();

  private Checker() {}

  static List<Anomaly> check(List<Operation> history) {
    return new Checker().checkAll(history);
  }

  private List<Anomaly> checkAll(List<Operation> history) {
    Map<String, List<Operation>> byKey = new LinkedHashMap<>();
    for (Operation operation : history) {
      if (operation.outcome() == Outcome.UNEXPECTED) {
        report(UNEXPECTED_ERROR, operation);
      } else if (operation.isAcknowledged() && !hasFittingType(operation)) {
        report(CROSSED_REPLY, operation);
      } else if (isTorn(operation)) {
        report(TORN_BLOCK, operation);
      }
      byKey.computeIfAbsent(operation.key(), name -> new ArrayList<>()).add(operation);
    }
    byKey.values().forEach(this::checkKey);
    anomalies.addAll(precedence.check(history));
    return anomalies;
  }

  private void checkKey(List<Operation> operations) {
    Shape shape = operations.get(0).kind().shape;
    if (shape == Shape.QUEUE) {
      operations.removeIf(operation -> operation.isAcknowledged() && !hasFittingType(operation));
      anomalies.addAll(QueueChecker.check(operations));
      return;
    }
    Key key = new Key();
    operations.forEach(key::add);
    // Later checks rely on the earlier ones, and would only echo their findings.
    int before = anomalies.size();
    key.reads.forEach(read -> checkTokens(key, read));
    if (anomalies.size() == before) {
      if (shape == Shape.MORTAL) {
        checkMortal(key);
      } else {
        checkList(key);
      }
    }
  }

  /** One key's writes by token, and its acknowledged reads. */
  private static final class Key {
    final Map<String, Operation> writes = new LinkedHashMap<>();
    final List<Operation> reads = new ArrayList<>();

    void add(Operation operation) {
      if (operation.writes()) {
        writes.put(operation.command().token(), operation);
      } else if (hasFittingType(operation)) {
        reads.add(operation);
      }
    }
  }

  private static boolean hasFittingType(Operation operation) {
    Resp result = operation.result();
    boolean twoParts = operation.hasTwoParts();
    return switch (operation.kind()) {
      case APPEND, EVAL_APPEND, EVALSHA_APPEND, PUSH -> result.type() == ':';
      case APPEND_PAIR -> twoParts && result.type() == ':';
      case SET_MORTAL -> result.equals(Resp.OK);
      case COMMIT -> twoParts && result.equals(Resp.OK);
      case GET_LIST, GET_MORTAL, WATCH -> result.type() == '$';
      case GET_PAIR -> twoParts && result.type() == '$';
      case POP -> twoParts || result.isNil();
      case MOVE -> result.type() == '$' || result.isNil();
      case READ_QUEUE -> twoParts;
    };
  }

  private static boolean isTorn(Operation operation) {
    return operation.kind().shape == Shape.PAIR
        && operation.hasTwoParts()
        && !operation.result().equals(operation.reply().asList().get(1));
  }

  private void checkTokens(Key key, Operation read) {
    Set<String> seen = new HashSet<>();
    for (String token : read.tokens()) {
      Operation write = key.writes.get(token);
      if (write == null) {
        report(CROSSED_REPLY, read);
      } else if (!seen.add(token)) {
        report(DOUBLED_WRITE, write, read);
      } else if (write.outcome() == Outcome.NOT_APPLIED || write.outcome() == Outcome.ABORTED) {
        report(DISHONEST_ERROR, write, read);
      }
    }
  }

  private void checkList(Key key) {
    Operation last =
        key.reads.stream()
            .max(comparingLong(Operation::startNanos))
            .orElseThrow(() -> new IllegalArgumentException("No final read after " + key.writes));
    List<String> order = last.tokens();
    Map<String, Integer> lengthWith = new HashMap<>();
    for (int i = 0; i < order.size(); i++) {
      lengthWith.put(order.get(i), (i + 1) * Command.TOKEN_LENGTH);
    }
    key.writes.forEach(
        (token, write) -> {
          if (write.isAcknowledged() && !lengthWith.containsKey(token)) {
            report(LOST_WRITE, write, last);
          } else if (write.result().type() == ':'
              && write.result().asLong() != lengthWith.get(token)) {
            report(WRONG_LENGTH, write, last);
          }
        });

    List<Operation> writes = order.stream().map(key.writes::get).toList();
    precedence.addChain(writes);
    for (Operation read : key.reads) {
      List<String> seen = read.tokens();
      if (!lengthWith.keySet().containsAll(seen)) {
        report(LOST_WRITE, read, last);
      } else if (!seen.equals(order.subList(0, seen.size()))) {
        report(DIVERGENT_READ, read, last);
      } else {
        List<Operation> chain = new ArrayList<>(List.of(read));
        if (!seen.isEmpty()) {
          chain.add(0, writes.get(seen.size() - 1));
        }
        if (seen.size() < writes.size()) {
          chain.add(writes.get(seen.size()));
        }
        precedence.addChain(chain);
      }
    }
  }

  /**
   * A nil means "not yet" or "no longer", and surely the latter once the key is known to be set.
   */
  private void checkMortal(Key key) {
    List<Operation> alive = key.reads.stream().filter(read -> !read.reply().isNil()).toList();
    for (Operation write : key.writes.values()) {
      long bornNanos =
          Stream.concat(Stream.of(write), alive.stream())
              .mapToLong(Operation::latestNanos)
              .min()
              .orElseThrow();
      Optional<Operation> firstDead =
          key.reads.stream()
              .filter(read -> read.reply().isNil() && read.startNanos() > bornNanos)
              .min(comparingLong(Operation::endNanos));
      firstDead.ifPresent(dead -> checkDeath(write, dead, alive));
    }
  }

  private void checkDeath(Operation write, Operation dead, List<Operation> alive) {
    // Half a lifetime leaves room for the servers' wall clock to differ from the history's.
    if (dead.endNanos() - write.startNanos() < Command.LIFETIME.toNanos() / 2) {
      report(LOST_WRITE, write, dead);
    }
    alive.stream()
        .filter(read -> read.startNanos() > dead.endNanos())
        .forEach(read -> report(RESURRECTION, dead, read));
  }

  private void report(Anomaly.Kind kind, Operation... evidence) {
    anomalies.add(Anomaly.of(kind, evidence));
  }
}
