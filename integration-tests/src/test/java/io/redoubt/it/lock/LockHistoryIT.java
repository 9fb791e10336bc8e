package io.redoubt.it.lock;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.FaultPlan;
import io.redoubt.it.lock.Hold.Write;
import io.redoubt.it.lock.LockNemesis.Fault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Records what lock clients in other processes see under faults, and checks it. */
class LockHistoryIT {
  private static final int CLIENTS = 3;
  private static final long ENOUGH_WRITES = 200;
  private static final List<String> LOCKS = List.of(LockNemesis.BUSY, LockNemesis.HELD);

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("io.redoubt.it.harness.FaultPlan#seeds")
  void locksHoldUnderFaults(long seed) {
    System.out.printf("Lock faults with seed %d%n", seed);
    try (Cluster cluster =
            Cluster.builder()
                .groups(1)
                .partitionable()
                .options("--snapshot-log-size", "32kb")
                .start();
        Contest contest = new Contest(cluster, CLIENTS, LOCKS)) {
      List<Fault> faults = new LockNemesis(cluster, contest, seed).run(FaultPlan.duration(0));
      contest.finish();

      for (String lock : LOCKS) {
        List<Hold> history = contest.history(lock);
        Map<Write, Long> writes = history.stream().collect(groupingBy(Hold::write, counting()));
        System.out.printf("%d faults, writes under '%s': %s%n", faults.size(), lock, writes);
        assertThat(contest.violations(lock).stream().limit(10)).isEmpty();
        assertThat(writes.get(Write.ACKNOWLEDGED)).isGreaterThan(ENOUGH_WRITES);
        assertThat(history.stream().filter(Hold::wasValid).count()).isGreaterThan(ENOUGH_WRITES);
        new RespLock(cluster.leaderOf(0), lock).awaitFree();
      }
      assertThat(contest.history(LockNemesis.HELD)).extracting(Hold::write).contains(Write.REFUSED);
      assertThat(cluster.leaderOf(0).replica("g0").orElseThrow().getFirstLogIndex())
          .as("the start of a log that snapshots have cut")
          .isGreaterThan(1);
    }
  }
}
