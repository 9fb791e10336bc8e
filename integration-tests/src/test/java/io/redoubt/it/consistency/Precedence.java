package io.redoubt.it.consistency;

import static io.redoubt.it.consistency.Anomaly.Kind.LANE_ORDER;
import static io.redoubt.it.consistency.Anomaly.Kind.REAL_TIME_ORDER;
import static io.redoubt.it.consistency.Anomaly.Kind.STALE_READ;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Which operations must have taken effect before which, over all keys.
 *
 * <p>Each operation is given the earliest instant that its own start and its predecessors allow.
 * The history is strictly serializable exactly if there is no cycle, and no such instant lies after
 * the operation's reply.
 */
final class Precedence {
  private static final int CYCLE_EVIDENCE = 10;

  /** By identity, since two reads in one pipeline can be equal. */
  private final IdentityHashMap<Operation, List<Operation>> successors = new IdentityHashMap<>();

  /** Records that these operations took effect, in this order. */
  void addChain(List<Operation> chain) {
    chain.forEach(operation -> successors.computeIfAbsent(operation, o -> new ArrayList<>()));
    for (int i = 1; i < chain.size(); i++) {
      successors.get(chain.get(i - 1)).add(chain.get(i));
    }
  }

  /** Checks the chains alone first, so that lanes are blamed only for what they add. */
  List<Anomaly> check(List<Operation> history) {
    List<Anomaly> anomalies = schedule(late -> late.writes() ? REAL_TIME_ORDER : STALE_READ);
    if (!anomalies.isEmpty()) {
      return anomalies;
    }
    addLanes(history);
    return schedule(late -> LANE_ORDER);
  }

  /** A write of unknown outcome follows its lane's earlier commands, but may trail later ones. */
  private void addLanes(List<Operation> history) {
    Map<String, Operation> lastAcknowledged = new HashMap<>();
    for (Operation operation : history) {
      if (successors.containsKey(operation)) {
        Operation previous = lastAcknowledged.get(operation.lane());
        if (previous != null) {
          successors.get(previous).add(operation);
        }
        if (operation.isAcknowledged()) {
          lastAcknowledged.put(operation.lane(), operation);
        }
      }
    }
  }

  /** {@code blame} names the anomaly, given the operation that began too late for its place. */
  private List<Anomaly> schedule(Function<Operation, Anomaly.Kind> blame) {
    IdentityHashMap<Operation, Integer> waitingFor = new IdentityHashMap<>();
    successors
        .values()
        .forEach(all -> all.forEach(next -> waitingFor.merge(next, 1, Integer::sum)));
    Deque<Operation> ready = new ArrayDeque<>(successors.keySet());
    ready.removeIf(waitingFor::containsKey);

    List<Anomaly> anomalies = new ArrayList<>();
    IdentityHashMap<Operation, Operation> lastToStartBefore = new IdentityHashMap<>();
    while (!ready.isEmpty()) {
      Operation operation = ready.remove();
      Operation late = lastToStartBefore.merge(operation, operation, Precedence::laterStart);
      if (late.startNanos() > operation.latestNanos()) {
        anomalies.add(Anomaly.of(blame.apply(late), operation, late));
      }
      for (Operation next : successors.get(operation)) {
        lastToStartBefore.merge(next, late, Precedence::laterStart);
        if (waitingFor.computeIfPresent(next, (o, count) -> count == 1 ? null : count - 1)
            == null) {
          ready.add(next);
        }
      }
    }
    if (!waitingFor.isEmpty()) {
      // Each key's chains form a line, so only lanes can close a cycle.
      anomalies.add(
          new Anomaly(
              LANE_ORDER,
              waitingFor.keySet().stream()
                  .sorted(Comparator.comparingLong(Operation::endNanos))
                  .limit(CYCLE_EVIDENCE)
                  .toList()));
    }
    return anomalies;
  }

  private static Operation laterStart(Operation one, Operation other) {
    return one.startNanos() >= other.startNanos() ? one : other;
  }
}
