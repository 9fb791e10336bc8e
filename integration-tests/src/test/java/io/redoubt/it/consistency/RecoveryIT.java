package io.redoubt.it.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One fault at a time, and what must follow from it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RecoveryIT {
  @AutoClose
  private static final Cluster cluster =
      Cluster.builder().options(Replicas.CONSTANT_SNAPSHOTS).start();

  @BeforeEach
  void heal() {
    cluster.nodes().stream().filter(node -> !node.isUp()).forEach(RecoveryIT::restart);
    cluster.awaitPreferredLeaders();
    assertThat(cluster.node(0).call("FLUSHALL")).isEqualTo(Resp.OK);
  }

  @Test
  void laggingFollowerCatchesUpFromASnapshotAndLeadsAgain() {
    ClusterNode leader = cluster.leaderOf(0);
    ClusterNode follower = cluster.leaderOf(1);
    String tag = cluster.tagOf(0);
    leader.call("MSET", tag + "deleted", "1", tag + "changed", "1");
    Replicas.assertEqualDigests(cluster);

    follower.kill();
    leader.call("DEL", tag + "deleted");
    leader.call("SET", tag + "changed", "2", "EX", "1000");
    AtomicLong keys = new AtomicLong();
    Replicas.awaitLogCut(
        cluster,
        0,
        () -> {
          for (int i = 0; i < 10; i++) {
            leader.call("SET", tag + keys.incrementAndGet(), "x".repeat(2000)).asText();
          }
        });
    long firstInLog = Replicas.of(leader, 0).getFirstLogIndex();
    restart(follower);

    Replicas.assertEqualDigests(cluster);
    assertThat(Replicas.of(follower, 0).getKeys()).isEqualTo(keys.get() + 1);
    assertThat(Replicas.of(follower, 0).getSnapshotIndex()).isGreaterThanOrEqualTo(firstInLog - 1);

    cluster.awaitPreferredLeaders();
    assertThat(IntStream.range(0, cluster.groups()).mapToObj(cluster::leaderOf))
        .containsExactlyElementsOf(cluster.nodes());
  }

  @Test
  void clientsOfOtherNodesSeeNoErrorWhenALeaderIsKilled() {
    ClusterNode leader = cluster.leaderOf(0);
    AtomicBoolean done = new AtomicBoolean();
    List<Counter> counters =
        cluster.nodesOtherThan(leader).stream()
            .flatMap(
                node -> IntStream.range(0, 3).mapToObj(group -> new Counter(node, group, done)))
            .toList();

    counters.forEach(Counter::awaitProgress);
    leader.kill();
    counters.forEach(Counter::awaitProgress);
    done.set(true);

    counters.forEach(Counter::assertExact);
  }

  @Test
  void aRollingRestartHandsGroupsOverAndClientsOfOtherNodesSeeNoError() {
    for (ClusterNode node : cluster.nodes()) {
      AtomicBoolean done = new AtomicBoolean();
      ClusterNode other = cluster.nodesOtherThan(node).get(0);
      assertThat(other.call("FLUSHALL")).isEqualTo(Resp.OK);
      List<Counter> counters =
          IntStream.range(0, 3).mapToObj(group -> new Counter(other, group, done)).toList();
      counters.forEach(Counter::awaitProgress);

      assertThat(node.stop()).isEqualTo(143);

      assertThat(other.status().orElseThrow().getReplicasList())
          .noneMatch(replica -> replica.getLeader().equals(node.id()));
      restart(node);
      counters.forEach(Counter::awaitProgress);
      done.set(true);
      counters.forEach(Counter::assertExact);
    }
  }

  @Test
  void stalledFollowerKeepsAKeyThatWasPersistedBeforeItsDeadline() {
    ClusterNode follower = cluster.leaderOf(0);
    ClusterNode other = cluster.leaderOf(1);
    String key = cluster.tagOf(0) + "persisted";
    Duration lifetime = Duration.ofSeconds(6);
    follower.call("SET", key, "kept", "EX", "" + lifetime.toSeconds());
    Poll.until("the key to be applied", () -> Replicas.of(follower, 0).getKeys() == 1);

    // Frozen, the node loses its lead. It is g0's preferred leader, so it gets it back later.
    follower.freeze();
    assertThat(other.call("PERSIST", key)).isEqualTo(Resp.integer(1));
    Poll.sleep(lifetime);
    follower.thaw();
    assertThat(follower.call("GET", key)).isEqualTo(Resp.bulk("kept"));
    cluster.awaitPreferredLeaders();

    assertThat(follower.call("GET", key)).isEqualTo(Resp.bulk("kept"));
    assertThat(follower.call("TTL", key)).isEqualTo(Resp.integer(-1));
    Replicas.assertEqualDigests(cluster);
  }

  @Test
  void keysThatNobodyReadsExpireOnEveryReplica() {
    try (RespClient client = cluster.node(0).connect()) {
      client.call("SET", "lasting", "1");
      List<List<String>> writes =
          IntStream.range(0, 300).mapToObj(i -> List.of("SET", "k" + i, "v", "PX", "500")).toList();
      assertThat(client.pipeline(writes)).containsOnly(Resp.OK);

      // The replicas' own counts come first, since DBSIZE could prompt the work.
      for (ClusterNode node : cluster.nodes()) {
        Poll.until(
            "the keys to expire on " + node,
            () -> IntStream.range(0, 3).mapToLong(g -> Replicas.of(node, g).getKeys()).sum() == 1);
      }
      assertThat(client.call("DBSIZE")).isEqualTo(Resp.integer(1));
    }
  }

  /** Last, since the node never returns. */
  @Test
  @Order(Integer.MAX_VALUE)
  void wipedNodeRefusesToStartAndTheOthersCarryOn() {
    ClusterNode wiped = cluster.leaderOf(0);
    String key = cluster.tagOf(0) + "survivor";
    wiped.call("SET", key, "1");

    wiped.wipe();
    for (int attempt = 0; attempt < 2; attempt++) {
      wiped.start();
      assertThat(wiped.awaitExit()).as(wiped.process().output()).isEqualTo(2);
    }

    assertThat(cluster.nodesOtherThan(wiped).stream().map(node -> node.call("INCR", key)))
        .containsExactly(Resp.integer(2), Resp.integer(3));
  }

  private static void restart(ClusterNode node) {
    node.kill();
    node.start();
    cluster.awaitReady();
  }

  /** Pipelines INCR on a key of its own, and expects each reply to be the next number. */
  private static final class Counter {
    private static final int PIPELINE = 8;
    private static final int MAX_COUNT = 10_000_000;

    private final ClusterNode node;
    private final String key;
    private final AtomicLong count = new AtomicLong();
    private final CompletableFuture<?> counting;

    Counter(ClusterNode node, int group, AtomicBoolean done) {
      this.node = node;
      this.key = cluster.tagOf(group) + node;
      this.counting = CompletableFuture.runAsync(() -> count(done), job -> new Thread(job).start());
    }

    private void count(AtomicBoolean done) {
      try (RespClient client = node.connect()) {
        while (!done.get() && count.get() < MAX_COUNT) {
          client.sendAll(Collections.nCopies(PIPELINE, List.of("INCR", key)));
          for (int i = 0; i < PIPELINE; i++) {
            assertThat(client.read()).isEqualTo(Resp.integer(count.incrementAndGet()));
          }
        }
      }
    }

    void awaitProgress() {
      long goal = count.get() + 50 * PIPELINE;
      Poll.until(key + " to count on", () -> count.get() >= goal || counting.isDone());
    }

    void assertExact() {
      counting.join();
      assertThat(node.call("GET", key).asLong()).isEqualTo(count.get());
    }
  }
}
