package io.redoubt.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.ShowLogsOnFailure;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/** Parked commands over RESP: through other nodes, and through the loss of a leader. */
@ExtendWith(ShowLogsOnFailure.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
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

  /** Sends a command, and returns once the node has {@code all} blocked clients. */
  private static RespClient block(RespClient client, ClusterNode node, int all, String... command) {
    client.send(command);
    awaitBlocked(node, all);
    return client;
  }

  private static void awaitBlocked(ClusterNode node, int count) {
    Poll.until(
        count + " blocked clients",
        () -> node.call("INFO", "clients").asText().contains("blocked_clients:" + count + "\r"));
  }

  private static void awaitEqualDigests(List<ClusterNode> nodes) {
    Poll.until(
        "equal digests",
        () -> nodes.stream().map(node -> node.call("DEBUG", "DIGEST")).distinct().count() == 1);
  }

  private static List<String> texts(Resp reply) {
    return reply.asList().stream().map(Resp::asText).toList();
  }

  @Test
  void anotherClientSeesAWaitAndCanEndIt() {
    ClusterNode node = cluster.node(1);
    try (RespClient client = node.connect()) {
      String id = String.valueOf(client.call("CLIENT", "ID").asLong());
      assertThat(node.call("CLIENT", "UNBLOCK", id).asLong()).isZero();
      block(client, node, 1, "BLPOP", "unblocked", "0");
      assertThat(node.call("CLIENT", "LIST", "ID", id).asText()).contains("flags=b ");
      assertThat(node.call("CLIENT", "UNBLOCK", id).asLong()).isOne();
      assertThat(client.read().isNil()).isTrue();

      block(client, node, 1, "BLPOP", "unblocked", "0");
      assertThat(node.call("CLIENT", "UNBLOCK", id, "ERROR").asLong()).isOne();
      cluster.node(2).call("RPUSH", "unblocked", "a");
      assertThat(client.read())
          .isEqualTo(Resp.error("UNBLOCKED client unblocked via CLIENT UNBLOCK"));
      assertThat(client.call("LLEN", "unblocked").asLong()).isOne();

      block(client, node, 1, "WAIT", "3", "0");
      assertThat(node.call("CLIENT", "UNBLOCK", id).asLong()).isOne();
      assertThat(client.read().asLong()).isBetween(1L, 2L);
      awaitBlocked(node, 0);
    }
  }

  @Test
  void waitClaimsAMajorityAtOnceAndTheRestWhenTheyReport() {
    ClusterNode node = cluster.node(1);
    assertThat(node.call("WAIT", "1", "0").asLong()).isOne();
    assertThat(node.call("WAIT", "2", "0").asLong()).isEqualTo(2);
    assertThat(node.call("WAIT", "3", "20").asLong()).isBetween(1L, 2L);
    assertThat(node.call("WAITAOF", "1", "1", "0").asList())
        .containsExactly(Resp.integer(1), Resp.integer(1));
    assertThat(node.call("INFO", "replication").asText()).contains("connected_slaves:1\r");
  }

  @Test
  void aTransactionNeverWaitsAndWakesWaitersOnlyWhenItIsOver() {
    ClusterNode node = cluster.node(1);
    try (RespClient waiter = block(node.connect(), node, 1, "BLPOP", "tx", "0");
        RespClient writer = cluster.node(2).connect()) {
      List<List<String>> commands =
          Stream.of(
                  "MULTI",
                  "BLPOP tx 0",
                  "BLMOVE tx other LEFT LEFT 0",
                  "WAIT 2 0",
                  "LPUSH tx a",
                  "LPUSH tx b",
                  "EXEC")
              .map(line -> List.of(line.split(" ")))
              .toList();
      assertThat(writer.pipeline(commands).get(6).asList())
          .containsExactly(
              new Resp('*', null, null),
              Resp.NIL,
              Resp.integer(1),
              Resp.integer(1),
              Resp.integer(2));
      assertThat(texts(waiter.read())).containsExactly("tx", "b");
    }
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
        RespClient doomedPop = block(leader.connect(), leader, 2, "BLPOP", "jobs", "0");
        RespClient pop = block(others.get(0).connect(), others.get(0), 2, "BLPOP", "jobs", "0");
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

      assertThat(doomedPop.isClosedByServer()).isTrue();
      others.get(1).call("RPUSH", "jobs", "a", "b", "c");
      assertThat(texts(pop.read())).containsExactly("jobs", "a");
      assertThat(texts(pop.call("LRANGE", "jobs", "0", "-1"))).containsExactly("b", "c");
    } finally {
      leader.start();
      cluster.awaitReady();
    }
    awaitEqualDigests(cluster.nodes());
  }

  /** Last, since the node stays down. It hands its leadership over as it stops. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aClientBlockedOnANodeThatStopsTakesNothingAndTheNextTakesOne() {
    cluster.awaitPreferredLeaders();
    ClusterNode leader = cluster.leaderOf(0);
    List<ClusterNode> others = cluster.nodesOtherThan(leader);
    ClusterNode other = others.get(0);
    try (RespClient cut = block(leader.connect(), leader, 1, "BLPOP", "moved", "0");
        RespClient next = block(other.connect(), other, 1, "BLPOP", "moved", "0")) {
      leader.stop();
      assertThat(cut.isClosedByServer()).isTrue();
      other.call("RPUSH", "moved", "a", "b", "c");
      assertThat(texts(next.read())).containsExactly("moved", "a");
      assertThat(texts(next.call("LRANGE", "moved", "0", "-1"))).containsExactly("b", "c");
    }
    awaitEqualDigests(others);
  }
}
