package io.redoubt.it.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.client.Redoubt;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MillionKeysIT {
  private static final int KEYS = 1_000_000;
  private static final int BATCH = 10_000;

  @Test
  void everyKeySurvivesTheDeathOfEveryNode() {
    try (Cluster cluster = Cluster.builder().start()) {
      try (Redoubt store = connect(cluster)) {
        forEachKey(i -> store.async().set(key(i), value(i)));
        cluster.nodes().parallelStream().forEach(ClusterNode::kill);
      }

      cluster.nodes().forEach(ClusterNode::start);
      cluster.awaitReady();

      try (Redoubt store = connect(cluster)) {
        forEachKey(
            i -> store.async().get(key(i)).thenAccept(read -> assertThat(read).hasValue(value(i))));
      }
      assertThat(cluster.node(0).call("DBSIZE")).isEqualTo(Resp.integer(KEYS));
      Replicas.assertEqualDigests(cluster);
    }
  }

  private static Redoubt connect(Cluster cluster) {
    return Redoubt.builder().seeds(cluster.grpcAddresses()).timeout(Poll.PATIENCE).connect();
  }

  private static void forEachKey(IntFunction<CompletableFuture<?>> request) {
    for (int first = 0; first < KEYS; first += BATCH) {
      IntStream.range(first, first + BATCH)
          .mapToObj(request)
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static String key(int number) {
    return "key:" + number;
  }

  private static String value(int number) {
    return "the value of key " + number;
  }
}
