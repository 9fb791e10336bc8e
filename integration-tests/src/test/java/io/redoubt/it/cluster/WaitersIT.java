package io.redoubt.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.ShowLogsOnFailure;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Parked commands over RESP: through other nodes, and through the loss of a leader. */
@ExtendWith(ShowLogsOnFailure.class)
class WaitersIT {
  private static final String LONG = "600000";

  private static Cluster cluster;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().groups(1).start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static long acquire(String lock) {
    return cluster.node(0).call("LOCK.ACQUIRE", lock, "holder", LONG).asLong();
  }

  private static RespClient queue(ClusterNode node, String lock, String owner, int place) {
    RespClient client = node.connect().send("LOCK.ACQUIRE", lock, owner, LONG, "WAIT", LONG);
    awaitWaiters(node, lock, place);
    return client;
  }

  /** A transaction that waits for its EXEC. */
  private static RespClient begin(ClusterNode node, String key) {
    RespClient client = node.connect();
    client.call("WATCH", key);
    client.call("MULTI");
    client.call("INCR", key);
    return client;
  }

  private static void awaitWaiters(ClusterNode node, String lock, int count) {
    Poll.until(
        count + " waiters", () -> node.call("LOCK.INFO", lock).asList().get(9).asLong() == count);
  }

  private static void release(ClusterNode node, String lock, long token) {
    assertThat(node.call("LOCK.RELEASE", lock, String.valueOf(token)).asLong()).isOne();
  }

  @Test
  void aWaitEndsAtItsTimeoutAndThePipelineGoesOn() {
    acquire("timeout");
    for (ClusterNode node : cluster.nodes()) {
      try (RespClient client = node.connect()) {
        client
            .send("LOCK.ACQUIRE", "timeout", "late", LONG, "WAIT", "46")
            .send("INCR", "after" + node.id());
        assertThat(client.read().isNil()).isTrue();
        assertThat(client.read().asLong()).isOne();
      }
    }
  }

  @Test
  void aLeaseEndsInAQuietGroup() {
    long first = cluster.node(0).call("LOCK.ACQUIRE", "quiet", "a", "300").asLong();
    assertThat(cluster.node(1).call("LOCK.ACQUIRE", "quiet", "b", LONG, "WAIT", LONG).asLong())
        .isGreaterThan(first);
  }

  @Test
  void aClientThatHangsUpLeavesTheQueueAndItsLaterCommandsDoNotRun() {
    long token = acquire("gone");
    try (RespClient client = queue(cluster.node(1), "gone", "leaver", 1)) {
      client.send("SET", "under the lock", "1");
    }
    awaitWaiters(cluster.node(0), "gone", 0);
    release(cluster.node(0), "gone", token);
    assertThat(cluster.node(1).call("LOCK.INFO", "gone").isNil()).isTrue();
    assertThat(cluster.node(1).call("GET", "under the lock").isNil()).isTrue();
  }

  @Test
  void waitersKeepTheirOrderThroughAFailoverAndOneThatDiedWithTheLeaderGetsNothing() {
    cluster.awaitPreferredLeaders();
    ClusterNode leader = cluster.leaderOf(0);
    List<ClusterNode> others = cluster.nodesOtherThan(leader);
    long token = acquire("order");
    try (RespClient doomed = queue(leader, "order", "doomed", 1);
        RespClient first = queue(others.get(0), "order", "first", 2);
        RespClient second = queue(others.get(1), "order", "second", 3);
        RespClient intact = begin(others.get(0), "intact");
        RespClient spoiled = begin(others.get(1), "spoiled")) {
      others.get(0).call("SET", "spoiled", "7");
      leader.kill();
      assertThat(intact.call("EXEC").asList()).containsExactly(Resp.integer(1));
      assertThat(spoiled.call("EXEC").isNil()).isTrue();
      assertThat(doomed.isClosedByServer()).isTrue();
      release(others.get(1), "order", token);
      assertThat(first.read().asLong()).isEqualTo(token + 1);
      release(others.get(0), "order", token + 1);
      assertThat(second.read().asLong()).isEqualTo(token + 2);
    } finally {
      leader.start();
      cluster.awaitReady();
    }
  }
}
