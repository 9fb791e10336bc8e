package io.redoubt.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.ShowLogsOnFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Clusters of other shapes than three groups on three nodes, and what a cluster holds in common.
 */
@ExtendWith(ShowLogsOnFailure.class)
class TopologyIT {
  @Test
  void nodesWithNoReplicaOfAGroupStillServeItThroughAFailover() {
    try (Cluster cluster = Cluster.builder().nodes(5).groups(2).start()) {
      String key = cluster.tagOf(0);
      ClusterNode outsider = cluster.node(4);
      assertThat(outsider.replica("g0")).isEmpty();
      assertThat(outsider.call("INCR", key)).isEqualTo(Resp.integer(1));

      cluster.leaderOf(0).kill();

      assertThat(outsider.call("INCR", key)).isEqualTo(Resp.integer(2));
      assertThat(cluster.node(3).call("GET", key)).isEqualTo(Resp.bulk("2"));
      assertThat(outsider.call("DBSIZE")).isEqualTo(Resp.integer(1));
    }
  }

  @Test
  void settingsOutliveTheNodesThatWereGivenThem() {
    try (Cluster cluster = Cluster.builder().options("--maxmemory", "30mb").start()) {
      assertThat(maxMemory(cluster.node(0))).isEqualTo(30 << 20);
      assertThat(cluster.node(1).call("CONFIG", "SET", "maxmemory", "3mb")).isEqualTo(Resp.OK);
      assertThat(cluster.node(2).call("SETRANGE", "big", "2000000", "x").toString())
          .contains("OOM");
      assertThat(cluster.node(0).call("SAVE")).isEqualTo(Resp.OK);

      cluster.nodes().forEach(ClusterNode::kill);
      cluster.nodes().forEach(ClusterNode::start);
      cluster.awaitReady();

      cluster.nodes().forEach(node -> assertThat(maxMemory(node)).isEqualTo(3 << 20));
    }
  }

  @Test
  void aCacheTakesEveryWriteAndAllReplicasEvictTheSameKeys() {
    try (Cluster cluster =
            Cluster.builder()
                .options("--maxmemory", "6mb", "--maxmemory-policy", "allkeys-lru")
                .start();
        RespClient client = cluster.node(1).connect()) {
      String value = "v".repeat(500);
      for (int round = 0; round < 60; round++) {
        String prefix = cluster.tagOf(round % 3) + round + ":";
        assertThat(
                client.pipeline(
                    IntStream.range(0, 1000)
                        .mapToObj(n -> List.of("SET", prefix + n, value))
                        .toList()))
            .containsOnly(Resp.OK);
      }

      Poll.until(
          "equal digests",
          () ->
              cluster.nodes().stream().map(node -> node.call("DEBUG", "DIGEST")).distinct().count()
                  == 1);
      Poll.until("the limit to hold", () -> client.call("DBSIZE").asLong() < 11_500);
      assertThat(client.call("DBSIZE").asLong()).isGreaterThan(10_000);
      assertThat(client.call("INFO", "stats").asText()).containsPattern("evicted_keys:[1-9]");
    }
  }

  private static long maxMemory(ClusterNode node) {
    return Long.parseLong(node.call("CONFIG", "GET", "maxmemory").asList().get(1).asText());
  }

  @Test
  void aLoneNodeOnASmallHeapFillsUpGoesOnServingAndComesBackFull() {
    try (Cluster cluster = Cluster.builder().nodes(1).javaOptions("-Xmx128m").start()) {
      ClusterNode node = cluster.node(0);
      String value = "v".repeat(200);
      List<Resp> replies = new ArrayList<>();
      try (RespClient client = node.connect()) {
        for (int round = 0; round < 400; round++) {
          String prefix = round + ":";
          replies.addAll(
              client.pipeline(
                  IntStream.range(0, 1000)
                      .mapToObj(n -> List.of("SET", prefix + n, value))
                      .toList()));
        }
      }
      long stored = replies.stream().filter(Resp.OK::equals).count();
      assertThat(stored).isGreaterThan(200_000);
      assertThat(replies.get(replies.size() - 1).toString()).contains("OOM command not allowed");

      node.kill();
      node.start();
      cluster.awaitReady();

      assertThat(node.call("DBSIZE")).isEqualTo(Resp.integer(stored));
      assertThat(node.call("GET", "0:0")).isEqualTo(Resp.bulk(value));
      assertThat(node.call("DEL", "0:0", "0:1")).isEqualTo(Resp.integer(2));
      assertThat(node.call("SET", "0:0", value)).isEqualTo(Resp.OK);
    }
  }
}
