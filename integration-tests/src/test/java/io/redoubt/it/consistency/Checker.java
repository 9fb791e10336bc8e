package io.redoubt.it.consistency;

import static io.redoubt.it.consistency.Anomaly.Kind.CROSSED_REPLY;
import static io.redoubt.it.consistency.Anomaly.Kind.DISHONEST_ERROR;
import static io.redoubt.it.consistency.Anomaly.Kind.DIVERGENT_READ;
import static io.redoubt.it.consistency.Anomaly.Kind.DOUBLED_WRITE;
import static io.redoubt.it.consistency.Anomaly.Kind.LOST_WRITE;
import static io.redoubt.it.consistency.Anomaly.Kind.RESURRECTION;
import static io.redoubt.it.consistency.Anomaly.Kind.UNEXPECTED_ERROR;
import static io.redoubt.it.consistency.Anomaly.Kind.WRONG_LENGTH;
import static java.util.Comparator.comparingLong;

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
 * a read of every list, begun after all else has ended.
 */
final class Checker {
  private final List<Anomaly> anomalies = new ArrayList<>();
  private final Precedence precedence = new Precedence();

  private Checker() {}

  static List<Anomaly> check(List<Operation> history) {
    return new Checker().checkAll(history);
  }

  private List<Anomaly> checkAll(List<Operation> history) {
    Map<String, Key> keys = new LinkedHashMap<>();
    for (Operation operation : history) {
      if (operation.outcome() == Outcome.UNEXPECTED) {
        report(UNEXPECTED_ERROR, operation);
      } else if (operation.isAcknowledged() && !hasFittingType(operation)) {
        report(CROSSED_REPLY, operation);
      }
      keys.computeIfAbsent(operation.key(), name -> new Key(operation.command().isOnList()))
          .add(operation);
    }
    for (Key key : keys.values()) {
      // Later checks rely on the earlier ones, and would only echo their findings.
      int before = anomalies.size();
      key.reads.forEach(read -> checkTokens(key, read));
      if (anomalies.size() == before) {
        if (key.isList) {
          checkList(key);
        } else {
          checkMortal(key);
        }
      }
    }
    anomalies.addAll(precedence.check(history));
    return anomalies;
  }

  /** One key's writes by token, and its acknowledged reads. */
  private static final class Key {
    final boolean isList;
    final Map<String, Operation> writes = new LinkedHashMap<>();
    final List<Operation> reads = new ArrayList<>();

    Key(boolean isList) {
      this.isList = isList;
    }

    void add(Operation operation) {
      if (operation.writes()) {
        writes.put(operation.command().token(), operation);
      } else if (hasFittingType(operation)) {
        reads.add(operation);
      }
    }
  }

  private static boolean hasFittingType(Operation operation) {
    return switch (operation.command().kind()) {
      case APPEND -> operation.reply().type() == ':';
      case SET_MORTAL -> operation.reply().equals(Resp.OK);
      case GET_LIST, GET_MORTAL -> operation.reply().type() == '$';
    };
  }

  private void checkTokens(Key key, Operation read) {
    Set<String> seen = new HashSet<>();
    for (String token : read.tokens()) {
      Operation write = key.writes.get(token);
      if (write == null) {
        report(CROSSED_REPLY, read);
      } else if (!seen.add(token)) {
        report(DOUBLED_WRITE, write, read);
      } else if (write.outcome() == Outcome.NOT_APPLIED) {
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
          } else if (write.reply().type() == ':'
              && write.reply().asLong() != lengthWith.get(token)) {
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
