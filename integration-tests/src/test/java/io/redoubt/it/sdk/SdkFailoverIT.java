package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.Redoubt;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.error.OutcomeUnknownException;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the SDK's callers see when nodes fail. Each test leaves the cluster whole. */
class SdkFailoverIT {
  private static final Duration SHORT = Duration.ofSeconds(2);

  private static Cluster cluster;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void settle() {
    cluster.awaitReady();
    cluster.awaitPreferredLeaders();
  }

  @Test
  void aKilledLeaderCostsNoErrorAndNoDouble() {
    ClusterNode leader = cluster.leaderOf(0);
    countThrough("killed", leader, leader::kill);
    leader.start();
  }

  @Test
  void aSubscriptionMovesWhenItsNodeIsKilled() throws InterruptedException {
    Heard heard = new Heard();
    try (Redoubt store = connect(cluster.node(0), Poll.PATIENCE)) {
      store.subscribe(heard, "moving");
      ClusterNode host =
          cluster.nodes().stream()
              .filter(node -> node.call("INFO", "stats").asText().contains("pubsub_channels:1"))
              .findFirst()
              .orElseThrow();
      host.kill();
      assertThat(heard.next()).isEqualTo(Heard.GAP);
      for (ClusterNode node : cluster.nodesOtherThan(host)) {
        node.call("PUBLISH", "moving", node.id());
        assertThat(heard.next()).isEqualTo("moving " + node.id());
      }

      host.start();
      cluster.awaitReady();
      try (RespClient returned = host.connect()) {
        returned.call("SUBSCRIBE", "moving");
        cluster.nodesOtherThan(host).get(0).call("PUBLISH", "moving", "back");
        assertThat(returned.read()).isEqualTo(Resp.command("message", "moving", "back"));
      }
    }
  }

  @Test
  void aFrozenLeaderCostsNoErrorAndNoDouble() {
    ClusterNode leader = cluster.leaderOf(0);
    countThrough("frozen", leader, leader::freeze);
    leader.thaw();
  }

  @Test
  void withAFrozenMajorityOnlyTheWriteThatWasSentIsUnknown() {
    String key = cluster.tagOf(0) + "minority";
    ClusterNode leader = cluster.leaderOf(0);
    try (Redoubt store = connect(leader, SHORT)) {
      warmUp(store, key);

      cluster.nodes().forEach(ClusterNode::freeze);
      assertThatThrownBy(() -> store.incr(key)).isInstanceOf(OutcomeUnknownException.class);

      leader.thaw();
      assertThatThrownBy(() -> store.get(key)).isInstanceOf(NotAppliedException.class);
      assertThatThrownBy(() -> store.incrby(key, 100)).isInstanceOf(NotAppliedException.class);

      cluster.nodesOtherThan(leader).forEach(ClusterNode::thaw);
      assertThat(readWhenBack(store, key)).isIn("0", "1");
    }
  }

  @Test
  void writesToAClusterThatIsDownAreNotApplied() {
    String key = cluster.tagOf(0) + "down";
    try (Redoubt store = connect(cluster.node(0), SHORT)) {
      warmUp(store, key);
      cluster.nodes().forEach(ClusterNode::kill);
      // By the end of this, the client has certainly seen its connections close.
      assertThatThrownBy(() -> store.get(key)).isInstanceOf(NotAppliedException.class);
      for (CompletableFuture<?> call : List.of(store.async().incr(key), store.async().flushall())) {
        assertThatThrownBy(call::join).hasCauseInstanceOf(NotAppliedException.class);
      }

      cluster.nodes().forEach(ClusterNode::start);
      assertThat(readWhenBack(store, key)).isEqualTo("0");
    }
  }

  /** Keeps counters of all groups rising while the client's only seed fails. */
  private static void countThrough(String name, ClusterNode seed, Runnable fault) {
    int groups = cluster.groups();
    List<String> keys = IntStream.range(0, groups).mapToObj(g -> cluster.tagOf(g) + name).toList();
    try (Redoubt store = connect(seed, Poll.PATIENCE)) {
      List<CompletableFuture<Long>> sums = new ArrayList<>();
      for (int i = 0; i < 20_000 * groups; i++) {
        sums.add(store.async().incr(keys.get(i % groups)));
        if (i == 10_000 * groups) {
          fault.run();
        }
      }
      for (int i = 0; i < sums.size(); i++) {
        assertThat(sums.get(i).join()).isEqualTo(i / groups + 1);
      }
      assertThat(keys).allSatisfy(key -> assertThat(store.get(key)).contains("20000"));
      assertThat(store.keys("*" + name)).hasSameElementsAs(keys);
    }
  }

  private static Redoubt connect(ClusterNode seed, Duration timeout) {
    return Redoubt.builder().seeds(seed.grpcAddress()).timeout(timeout).connect();
  }

  /** Opens the session. A node that has just started may need more than the short timeout. */
  private static void warmUp(Redoubt store, String key) {
    Poll.until(
        "a first write", () -> store.async().set(key, "0").handle((ok, e) -> e == null).join());
  }

  private static String readWhenBack(Redoubt store, String key) {
    return Poll.value(
        "a read", () -> store.async().get(key).exceptionally(e -> Optional.empty()).join());
  }
}
