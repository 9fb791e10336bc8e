package io.redoubt.it.lock;

import static io.redoubt.it.lock.RespLock.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.FakeClock;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Ways in which a server has broken the locks of other systems. Each test leaves the cluster whole.
 */
class ServerFaultsIT {
  private static Cluster cluster;
  private static Redoubt store;

  @BeforeAll
  static void start() {
    Cluster.Builder builder = Cluster.builder().groups(1);
    cluster = (FakeClock.isInstalled() ? builder.fakeClocks() : builder).start();
    store = Redoubt.builder().seeds(cluster.grpcAddresses()).timeout(Poll.PATIENCE).connect();
  }

  @AfterAll
  static void stop() {
    store.close();
    cluster.close();
  }

  @BeforeEach
  void settle() {
    cluster.awaitReady();
  }

  /** redisson#4822. A hold that was left behind would stop both clients. */
  @Test
  void twoClientsKeepTakingTurnsThroughAFailover() {
    ClusterNode leader = cluster.leaderOf(0);
    RespLock lock = new RespLock(cluster.nodesOtherThan(leader).get(0), "turns");
    List<Long> tokens = Collections.synchronizedList(new ArrayList<>());
    Loop sdk =
        new Loop(
            () -> {
              try (HeldLock held = store.lock("turns").withLease(ENDLESS).acquire()) {
                tokens.add(held.fencingToken());
              }
            });
    Loop resp =
        new Loop(
            () -> {
              long token = lock.acquire("resp", ENDLESS);
              tokens.add(token);
              assertThat(lock.release(token)).isTrue();
            });
    try (sdk;
        resp) {
      List.of(sdk, resp).forEach(loop -> loop.awaitRounds(20));
      leader.kill();
      List.of(sdk, resp).forEach(loop -> loop.awaitRounds(20));
    } finally {
      leader.start();
    }
    assertThat(tokens).isSorted().doesNotHaveDuplicates();
    lock.awaitFree();
  }

  /** etcd#15247. The thawed leader's timers have all run out. */
  @Test
  void aThawedLeaderRevokesNoLeaseThatItsSuccessorRenewed() {
    // The SDK's holder counts the election against its lease; the cluster does not.
    Duration sdkLease = Duration.ofSeconds(4);
    Duration respLease = Duration.ofSeconds(2);
    cluster.awaitPreferredLeaders();
    ClusterNode leader = cluster.leaderOf(0);
    RespLock lock = new RespLock(cluster.nodesOtherThan(leader).get(0), "thawed-resp");
    long token = lock.acquire("resp", respLease);
    try (HeldLock held = store.lock("thawed-sdk").withLease(sdkLease).acquire();
        Loop renewals = new Loop(() -> assertThat(lock.renew(token, respLease)).isTrue())) {
      leader.freeze();
      Poll.sleep(sdkLease);
      renewals.awaitRounds(1);
      leader.thaw();
      cluster.awaitPreferredLeaders();
      renewals.awaitRounds(20);

      assertThat(held.isHeld()).isTrue();
      assertThat(new RespLock(leader, "thawed-sdk").info("token")).isEqualTo(held.fencingToken());
      assertThat(new RespLock(leader, "thawed-resp").info("token")).isEqualTo(token);
    }
  }

  /** Kleppmann's other objection. The jumps are far longer than the leases. */
  @Test
  void aClockThatJumpsNeitherEndsNorStretchesALease() {
    assumeTrue(FakeClock.isInstalled(), "faketime is not installed, so no clock can jump");
    ClusterNode leader = cluster.leaderOf(0);
    RespLock lock = new RespLock(cluster.nodesOtherThan(leader).get(0), "jump-resp");
    RespLock brief = new RespLock(lock.node(), "jump-brief");
    long token = lock.acquire("resp", ENDLESS);
    List<Long> tokens = new ArrayList<>();
    try (HeldLock held = store.lock("jump-sdk").acquire();
        RespClient waiter = lock.ask("waiter", ENDLESS, ENDLESS)) {
      lock.awaitInfo("waiters", 1);
      List<Runnable> jumps =
          List.of(
              () -> setClocks(List.of(leader), Duration.ofDays(1)),
              () -> setClocks(cluster.nodes(), Duration.ofDays(1)),
              () -> setClocks(cluster.nodes(), Duration.ofDays(-1)));
      for (Runnable jump : jumps) {
        jump.run();
        // Each is granted only when the lease of the one before has run out.
        tokens.add(brief.acquire("owner " + tokens.size(), Duration.ofMillis(200)));
        tokens.add(brief.acquire("owner " + tokens.size(), Duration.ofMillis(200)));

        assertThat(lock.info("token")).isEqualTo(token);
        assertThat(lock.info("ttl")).isBetween(ENDLESS.toMillis() / 2, ENDLESS.toMillis());
        assertThat(held.isHeld()).isTrue();
        assertThat(store.lock("jump-sdk").tryAcquire()).isEmpty();
      }
      assertThat(tokens).isSorted().doesNotHaveDuplicates();
      assertThat(lock.release(token)).isTrue();
      assertThat(waiter.read().asLong()).isGreaterThan(tokens.get(tokens.size() - 1));
    } finally {
      setClocks(cluster.nodes(), Duration.ZERO);
    }
  }

  /** A token taken from the time of day would fall here, and so would one kept with the lock. */
  @Test
  void tokensRiseAndHoldsStayAcrossFlushFailoverAndRestart() {
    ClusterNode leader = cluster.leaderOf(0);
    RespLock kept = new RespLock(cluster.nodesOtherThan(leader).get(0), "kept");
    long token = kept.acquire("keeper", ENDLESS);
    List<Runnable> events =
        List.of(() -> {}, store::flushall, leader::kill, ServerFaultsIT::restartInThePast);
    List<Long> tokens = new ArrayList<>();
    for (Runnable event : events) {
      event.run();
      try (HeldLock held = store.lock("rising").acquire()) {
        tokens.add(held.fencingToken());
      }
      RespLock rising = new RespLock(kept.node(), "rising");
      tokens.add(rising.acquire("resp", ENDLESS));
      assertThat(rising.release(tokens.get(tokens.size() - 1))).isTrue();
      assertThat(kept.info("token")).isEqualTo(token);
    }
    assertThat(tokens).isSorted().doesNotHaveDuplicates();
  }

  private static void restartInThePast() {
    cluster.nodes().parallelStream().forEach(ClusterNode::kill);
    if (FakeClock.isInstalled()) {
      cluster.nodes().forEach(node -> node.clock().set(Duration.ofDays(-2)));
    }
    cluster.nodes().forEach(ClusterNode::start);
    cluster.awaitReady();
  }

  /** Returns when the nodes tell the new time. */
  private static void setClocks(List<ClusterNode> nodes, Duration offset) {
    nodes.forEach(node -> node.clock().set(offset));
    for (ClusterNode node : nodes) {
      Poll.until(
          "the clock of " + node + " to jump",
          () -> {
            Instant told = Instant.ofEpochSecond(node.call("TIME").asList().get(0).asLong());
            return Duration.between(told, Instant.now().plus(offset)).abs().toHours() == 0;
          });
    }
  }
}
