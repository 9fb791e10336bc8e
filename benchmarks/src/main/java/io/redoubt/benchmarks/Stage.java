package io.redoubt.benchmarks;

import com.google.common.collect.Maps;
import io.redoubt.benchmarks.Row.Setup;
import io.redoubt.benchmarks.Row.Side;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The systems that are running: those of the present row, and no others. */
final class Stage implements AutoCloseable {
  private static final Duration GLANCE = Duration.ofMillis(250);

  /** The share of one core below which the servers count as idle. */
  private static final double IDLE = 0.1;

  private final Tools tools;
  private final Map<Setup<?>, Deployment> running = new HashMap<>();

  Stage(Tools tools) {
    this.tools = tools;
  }

  void keepOnly(List<Setup<?>> setups) {
    for (Setup<?> setup : List.copyOf(running.keySet())) {
      if (!setups.contains(setup)) {
        running.remove(setup).close();
      }
    }
  }

  /** Stops everything, for a row that starts servers of its own with these tools. */
  Tools clear() {
    keepOnly(List.of());
    return tools;
  }

  /** Starts the side's system unless it runs already, and aims its load at it. */
  <D extends Deployment> Load prepare(Side<D> side) {
    Setup<D> setup = side.setup();
    Deployment system = running.computeIfAbsent(setup, this::start);
    return side.load().apply(setup.type().cast(system), tools);
  }

  /** Names the processes, for whoever wants to attach a profiler. */
  private Deployment start(Setup<?> setup) {
    Deployment system = setup.start().apply(tools);
    List<Long> pids = system.processes().stream().map(Child::pid).toList();
    System.err.println("Started " + setup.name() + " as processes " + pids);
    return system;
  }

  boolean isRunning(Setup<?> setup) {
    return running.containsKey(setup);
  }

  /** Lets snapshots, compactions and compilers finish, so that no round pays for the last. */
  void awaitIdle(Duration limit) {
    for (long i = 0; i < limit.dividedBy(GLANCE); i++) {
      long before = cpuNanos(any -> true);
      Poll.sleep(GLANCE);
      long after = cpuNanos(any -> true);
      if (after - before < IDLE * GLANCE.toNanos()) {
        return;
      }
    }
    System.err.println("The servers stay busy without load, which will lower the figures");
  }

  /** The processor time that some of the running systems have used. */
  long cpuNanos(Predicate<Setup<?>> which) {
    return Maps.filterKeys(running, which::test).values().stream()
        .flatMap(system -> system.processes().stream())
        .map(Child::cpuTime)
        .mapToLong(Duration::toNanos)
        .sum();
  }

  @Override
  public void close() {
    clear();
  }
}
