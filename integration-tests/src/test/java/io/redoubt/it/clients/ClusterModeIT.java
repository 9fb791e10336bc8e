package io.redoubt.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.redoubt.client.Commands;
import io.redoubt.client.Redoubt;
import io.redoubt.client.SetOptions;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.RedisServer;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisCluster;

/**
 * Cluster clients, replica reads and the shell, on three nodes and two groups, so that one node
 * leads nothing. The late tests kill nodes.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterModeIT {
  private static final String HOST = "127.0.0.1";
  private static final int LATE = Order.DEFAULT + 1;

  private final Cluster cluster =
      Cluster.builder().groups(2).options("--cluster-enabled", "yes").start();
  private final String first = cluster.tagOf(0);
  private final String second = cluster.tagOf(1);
  private final ClusterNode idle = cluster.node(2);

  @BeforeAll
  void settle() {
    cluster.awaitPreferredLeaders();
    Poll.until(
        "all to agree",
        () ->
            cluster.nodes().stream().map(node -> node.call("CLUSTER", "SLOTS")).distinct().count()
                == 1);
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void theMapNamesLeadersAsMastersAndTheIdleNodeAsAReplica() {
    List<Resp> range = idle.call("CLUSTER", "SLOTS").asList().get(0).asList();
    assertThat(range.subList(0, 2)).containsExactly(Resp.integer(0), Resp.integer(8191));
    assertThat(range.subList(2, range.size()))
        .extracting(node -> node.asList().get(2).asText())
        .containsExactly(idOf(cluster.node(0)), idOf(idle));
    assertThat(idle.call("CLUSTER", "NODES").asText())
        .contains("myself,slave " + idOf(cluster.node(0)), "connected 8192-16383\n");
    assertThat(idle.call("CLUSTER", "INFO").asText())
        .contains("cluster_state:ok", "cluster_size:2");
    assertThat(idle.call("INFO").asText()).contains("redis_mode:cluster", "cluster_enabled:1");
    assertThat(idle.call("HELLO").asList())
        .containsSequence(Resp.bulk("mode"), Resp.bulk("cluster"));
    assertThat(idle.call("ASKING")).isEqualTo(Resp.OK);
    try (Jedis jedis = new Jedis(HOST, idle.port())) {
      assertThat(jedis.clusterShards())
          .extracting(shard -> shard.getNodes().size())
          .containsExactly(2, 1);
    }
  }

  @Test
  void aNodeRedirectsAndListsOnlyWhatItLeads() {
    ClusterNode leader = cluster.node(1);
    String key = second + "only";
    String slot = "" + idle.call("CLUSTER", "KEYSLOT", key).asLong();
    assertThat(idle.call("FLUSHALL")).isEqualTo(Resp.OK);
    assertThat(idle.call("SET", key, "v"))
        .isEqualTo(Resp.error("MOVED " + slot + " " + HOST + ":" + leader.port()));
    assertThat(leader.call("SET", key, "v")).isEqualTo(Resp.OK);
    for (ClusterNode node : cluster.nodes()) {
      List<Resp> keys = node.equals(leader) ? List.of(Resp.bulk(key)) : List.of();
      assertThat(node.call("KEYS", "*").asList()).isEqualTo(keys);
      assertThat(node.call("SCAN", "0").asList()).containsExactly(Resp.bulk("0"), Resp.array(keys));
      assertThat(node.call("DBSIZE").asLong()).isEqualTo(keys.size());
      assertThat(node.call("RANDOMKEY")).isEqualTo(keys.isEmpty() ? Resp.NIL : keys.get(0));
      assertThat(node.call("CLUSTER", "COUNTKEYSINSLOT", slot).asLong()).isEqualTo(keys.size());
      assertThat(node.call("CLUSTER", "GETKEYSINSLOT", slot, "9").asList()).isEqualTo(keys);
    }
    assertThat(leader.call("CLUSTER", "COUNTKEYSINSLOT", "16384"))
        .isEqualTo(Resp.error("ERR Invalid slot"));
  }

  @Test
  void readonlyOpensTheLocalReplicaToReadsOnly() {
    String key = first + "list";
    cluster.node(0).call("RPUSH", key, "a");
    try (RespClient client = idle.connect()) {
      assertThat(client.call("READONLY")).isEqualTo(Resp.OK);
      Poll.until(
          "the write to arrive",
          () -> client.call("LRANGE", key, "0", "-1").equals(Resp.command("a")));
      assertThat(client.call("KEYS", key)).as("its master's keys").isEqualTo(Resp.command(key));
      assertThat(client.call("DEL", key).toString()).contains("MOVED");
      assertThat(client.call("READWRITE")).isEqualTo(Resp.OK);
      assertThat(client.call("LLEN", key).toString()).contains("MOVED");
    }
  }

  @Test
  void theShellRunsAPipeAndArguments() {
    String pipe =
        "SELECT 3\nRPUSH l \"a\\x1b\\n\" 'b c'\n\nLRANGE l 0 -1\nGET l\nGET \"open\nQUIT\nDEL l\n";
    assertThat(shell("printf %s \"$2\" | \"$0\" cli --address \"$1\"", pipe).lines())
        .containsExactly(
            "OK",
            "(integer) 2",
            "1) \"a\\x1b\\n\"",
            "2) \"b c\"",
            "(error) WRONGTYPE Operation against a key holding the wrong kind of value",
            "(error) ERR unbalanced quotes; the line was not sent",
            "exit 1");
    assertThat(shell("\"$0\" cli --address \"$1\" -n 3 --raw LREM l -1 --help", ""))
        .isEqualTo("0\nexit 0\n");
  }

  @Test
  @Order(LATE)
  void clusterClientsFollowAFailover() {
    RedisClusterClient lettuce = RedisClusterClient.create(RedisURI.create(HOST, idle.port()));
    lettuce.setOptions(
        ClusterClientOptions.builder()
            .timeoutOptions(TimeoutOptions.enabled(Duration.ofSeconds(1)))
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .enablePeriodicRefresh(Duration.ofMillis(500))
                    .build())
            .build());
    try (lettuce;
        var connection = lettuce.connect();
        @SuppressWarnings("deprecation") // Still what most programs use.
            var jedis = new JedisCluster(new HostAndPort(HOST, idle.port()), 10_000, 20)) {
      assertThat(jedis.set(first + "k", "jedis")).isEqualTo("OK");
      assertThat(connection.sync().set(second + "k", "lettuce")).isEqualTo("OK");
      assertThat(connection.sync().keys("*}k"))
          .containsExactlyInAnyOrder(first + "k", second + "k");
      String victim = idOf(cluster.node(0));

      cluster.node(0).kill();

      assertThat(jedis.append(first + "k", "!")).isEqualTo(6);
      assertThat(jedis.get(second + "k")).isEqualTo("lettuce");
      await()
          .atMost(Poll.PATIENCE)
          .ignoreExceptionsInstanceOf(RedisException.class)
          .until(() -> connection.sync().get(first + "k"), "jedis!"::equals);
      assertThat(
              idle.call("CLUSTER", "NODES")
                  .asText()
                  .lines()
                  .filter(line -> line.startsWith(victim)))
          .singleElement()
          .asString()
          .contains(",fail ")
          .endsWith("disconnected");
    }
  }

  @Test
  @Order(LATE + 1)
  void soDoesRedisCli() {
    Path program =
        RedisServer.referenceProgram("redis-cli").orElseGet(() -> abort(RedisServer.MISSING));
    for (ClusterNode node : cluster.nodesOtherThan(cluster.node(0))) {
      for (String tag : List.of(first, second)) {
        assertThat(Child.run(program.toString(), "-c", "-p", "" + node.port(), "SET", tag, "v"))
            .isEqualTo("OK\n");
      }
    }
  }

  @Test
  @Order(LATE + 2)
  void replicasAnswerWithoutALeaderAndHideWhatHasExpired() {
    String brief = second + "brief";
    String kept = second + "kept";
    try (Redoubt store = Redoubt.connect(cluster.grpcAddresses());
        RespClient client = idle.connect()) {
      Commands<String, String> replicas = store.fromReplicas();
      client.call("READONLY");
      replicas.set(brief, "v", SetOptions.expireIn(Duration.ofSeconds(2)));
      replicas.set(kept, "v");
      Poll.until("the writes to arrive", () -> !client.call("GET", kept).isNil());

      cluster.nodesOtherThan(idle).forEach(ClusterNode::kill);

      Poll.until("the key to expire", () -> client.call("GET", brief).isNil());
      assertThat(client.call("MGET", brief, kept).asList())
          .containsExactly(Resp.NIL, Resp.bulk("v"));
      assertThat(replicas.get(brief)).isEmpty();
      assertThat(replicas.bytes().async().strlen(kept.getBytes(UTF_8)).join()).isEqualTo(1);
      Poll.until(
          "the loss to show",
          () -> client.call("CLUSTER", "INFO").asText().contains("cluster_state:fail"));
    }
  }

  private static String idOf(ClusterNode node) {
    return node.call("CLUSTER", "MYID").asText();
  }

  /** The script has the launcher, an address and {@code input} as its arguments. */
  private String shell(String script, String input) {
    return Child.run(
        "sh",
        "-c",
        "export JAVA_OPTS='-Xmx128m -XX:TieredStopAtLevel=1'; " + script + "; echo exit $?",
        Checkout.launcher().toString(),
        idle.grpcAddress(),
        input);
  }
}
