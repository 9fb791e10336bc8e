package io.redoubt.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.it.harness.Checkout;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.testcontainers.DockerClientFactory;

/**
 * One client on the host and one inside the network, each with a single seed, live through it all.
 */
@EnabledIfSystemProperty(
    named = "containers",
    matches = "true",
    disabledReason = "needs -Pdist,containers")
class ContainersIT {
  private static ContainerCluster cluster;
  private static Redoubt store;

  @BeforeAll
  static void start() throws IOException {
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      String reason = "Skipping ContainersIT: there is no container engine.";
      System.err.println(reason);
      abort(reason);
    }
    assertThat(Checkout.root().resolve("deploy/target/redoubt")).as("what -Pdist builds").exists();
    cluster = new ContainerCluster();
    cluster.start(ContainerCluster.IDS);
    cluster.startEcho();
    store = cluster.connectFromHost();
  }

  @AfterAll
  static void stop() {
    if (store != null) {
      store.close();
    }
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void dataAndLocksOutliveTheSeedsContainer() {
    bothClientsReachEveryGroup("before the kill");
    cluster.remove("n1");
    assertEchoes("before the kill");
    try (HeldLock lock = store.lock("job").acquire(Duration.ofSeconds(30))) {
      assertThat(lock.isHeld()).isTrue();
      assertThat(store.lock("job").tryAcquire()).isEmpty();
    }
    bothClientsReachEveryGroup("without the seed");
    cluster.start(List.of("n1"));
  }

  @Test
  void clientsFollowContainersToNewAddresses() {
    bothClientsReachEveryGroup("before the move");
    List<String> before = ContainerCluster.IDS.stream().map(cluster::ipAddress).toList();
    ContainerCluster.IDS.forEach(cluster::remove);
    cluster.occupyAnAddress();
    cluster.start(ContainerCluster.IDS);
    assertThat(ContainerCluster.IDS.stream().map(cluster::ipAddress)).isNotEqualTo(before);
    assertEchoes("before the move");
    bothClientsReachEveryGroup("after the move");
  }

  private static void bothClientsReachEveryGroup(String word) {
    Echo.TAGS.forEach(tag -> store.set("ask:" + tag, word));
    assertEchoes(word);
  }

  private static void assertEchoes(String word) {
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptionsInstanceOf(RedoubtException.class)
        .untilAsserted(
            () -> Echo.TAGS.forEach(tag -> assertThat(store.get("echo:" + tag)).contains(word)));
  }
}
