package io.redoubt.it.consistency;

import static io.redoubt.it.consistency.Anomaly.Kind.CROSSED_REPLY;
import static io.redoubt.it.consistency.Anomaly.Kind.DELIVERED_TWICE;
import static io.redoubt.it.consistency.Anomaly.Kind.DISHONEST_ERROR;
import static io.redoubt.it.consistency.Anomaly.Kind.LOST_ELEMENT;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.redoubt.it.consistency.Command.Kind;
import io.redoubt.it.consistency.Operation.Outcome;
import io.redoubt.it.harness.Resp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Accounts for every element of one queue. In the end each is in exactly one place: with the
 * consumer that popped it, in the twin to which it was moved, or still in the queue. A pop or move
 * of unknown outcome may have taken one element, and no other failure any.
 */
final class QueueChecker {
  private final List<Operation> operations;
  private final Map<String, Operation> pushes = new LinkedHashMap<>();

  /** For each element, the operation that shows where it went. */
  private final Map<String, Operation> found = new HashMap<>();

  private final List<Anomaly> anomalies = new ArrayList<>();

  private QueueChecker(List<Operation> operations) {
    this.operations = operations;
    all(Kind.PUSH).forEach(push -> pushes.put(push.command().token(), push));
  }

  /** The operations must include a read of the queue, begun after all else has ended. */
  static List<Anomaly> check(List<Operation> operations) {
    return new QueueChecker(operations).checkAll();
  }

  private List<Anomaly> checkAll() {
    Operation last =
        all(Kind.READ_QUEUE).stream()
            .filter(Operation::isAcknowledged)
            .max(comparingLong(Operation::startNanos))
            .orElseThrow(() -> new IllegalArgumentException("No final read after " + pushes));
    for (Operation pop : all(Kind.POP)) {
      pop.element().ifPresent(element -> find(element, pop));
    }
    elements(last, 0).forEach(element -> find(element, last));
    checkMoves(last);

    List<Operation> missing = new ArrayList<>(pushes.values());
    missing.removeIf(push -> !push.isAcknowledged() || found.containsKey(push.command().token()));
    if (missing.size() > unknown(Kind.POP)) {
      anomalies.add(new Anomaly(LOST_ELEMENT, missing));
    }
    return anomalies;
  }

  private void checkMoves(Operation last) {
    Multiset<String> unclaimed = HashMultiset.create(elements(last, 1));
    for (Operation move : all(Kind.MOVE)) {
      for (String element : move.element().stream().toList()) {
        if (!unclaimed.remove(element) && !found.containsKey(element)) {
          anomalies.add(Anomaly.of(LOST_ELEMENT, move, last));
        }
        find(element, move);
      }
    }
    int before = found.size();
    unclaimed.forEach(element -> find(element, last));
    if (found.size() - before > unknown(Kind.MOVE)) {
      anomalies.add(Anomaly.of(DISHONEST_ERROR, last));
    }
  }

  private void find(String element, Operation witness) {
    Operation push = pushes.get(element);
    Operation earlier = found.put(element, witness);
    if (push == null) {
      anomalies.add(Anomaly.of(CROSSED_REPLY, witness));
    } else if (earlier != null) {
      anomalies.add(Anomaly.of(DELIVERED_TWICE, push, earlier, witness));
    } else if (push.outcome() == Outcome.NOT_APPLIED) {
      anomalies.add(Anomaly.of(DISHONEST_ERROR, push, witness));
    }
  }

  /** What a read saw in the queue (0) or its twin (1). */
  private static List<String> elements(Operation read, int index) {
    return read.reply().asList().get(index).asList().stream().map(Resp::asText).toList();
  }

  private long unknown(Kind kind) {
    return all(kind).stream().filter(take -> take.outcome() == Outcome.UNKNOWN).count();
  }

  private List<Operation> all(Kind kind) {
    return operations.stream().filter(operation -> operation.kind() == kind).toList();
  }
}
