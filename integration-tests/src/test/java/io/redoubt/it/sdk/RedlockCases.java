package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.DistributedLock;
import io.redoubt.client.HeldLock;
import io.redoubt.client.LockInfo;
import io.redoubt.client.Redlock;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.LockUnavailableException;
import io.redoubt.client.error.LossReason;
import io.redoubt.client.error.UnreachableException;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Relay;
import io.redoubt.it.harness.Resp;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Redlock over three clusters, and over the three groups of the first. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class RedlockCases extends LockCases {
  private final List<Cluster> clusters;

  RedlockCases(List<Cluster> clusters) {
    super(clusters.get(0));
    this.clusters = clusters;
  }

  @Test
  void rivalsExcludeEachOtherWhateverOrderTheyNameTheClustersIn() {
    try (Redlock one = connect(0, 1, 2);
        Redlock other = connect(2, 0, 1)) {
      assertExclusiveWithRisingTokens(15, one.lock(name), one.lock(name), other.lock(name));
    }
  }

  @Test
  void tokensRiseAlthoughTheMajorityChanges() {
    try (Redlock redlock = connect(0, 1, 2)) {
      // Only the first cluster's counter is far ahead, and it has no part in the second grant.
      long ahead = call(0, "LOCK.ACQUIRE", name, "test", "60000").asLong() + 1_000_000;
      call(0, "LOCK.RAISE", name, "" + (ahead - 1_000_000), "" + ahead);
      call(0, "LOCK.BREAK", name);
      long first = tokenWithout(2, redlock.lock(name));
      assertThat(first).isGreaterThan(ahead);
      assertThat(tokenWithout(0, redlock.lock(name))).isGreaterThan(first);
    }
  }

  @Test
  void tokensThatAgreeNeedNoSecondRound() {
    try (Relay second = new Relay(clusters.get(1).node(0).grpcPort());
        Relay third = new Relay(clusters.get(2).node(0).grpcPort());
        Redlock redlock = Redlock.connect(at(second.address()), at(third.address()))) {
      redlock.lock(name).acquire().close();
      List<String> sent = new CopyOnWriteArrayList<>();
      second.watch(sent::add);
      third.watch(sent::add);
      redlock.lock(name).acquire().close();
      assertThat(String.join("", sent))
          .contains("LOCK.ACQUIRE", "LOCK.RELEASE")
          .doesNotContain("LOCK.RAISE");
    }
  }

  @Test
  void aFailedAttemptIsGivenBackEverywhere() {
    try (Redoubt second = Redoubt.connect(clusters.get(1).grpcAddresses());
        Redoubt third = Redoubt.connect(clusters.get(2).grpcAddresses())) {
      DistributedLock lock = Redlock.across(store, second, third).lock(name).withLease(HOUR);
      HeldLock obstacle = second.lock(name).acquire();
      third.lock(name).acquire();
      assertThat(lock.tryAcquire()).isEmpty();
      assertThat(lock.tryAcquire(BRIEF)).isEmpty();
      awaitFree(name);

      CompletableFuture<HeldLock> grant = lock.acquireAsync();
      obstacle.close();
      CompletableFuture<LossReason> loss = lossOf(grant.join());
      store.close();
      assertThat(loss.join()).isEqualTo(LossReason.CLIENT_CLOSED);
    }
  }

  @Test
  void acrossGroupsHoldsOneLockInEachAndOutlivesOne() {
    DistributedLock lock = Redlock.acrossGroups(store, 3).lock(name).withLease(HOUR);
    HeldLock held = lock.acquire();
    Supplier<List<String>> parts =
        () ->
            store.locks().list(100).stream()
                .map(LockInfo::name)
                .filter(it -> it.endsWith(name))
                .toList();
    Poll.until("all three grants", () -> parts.get().size() == 3);
    assertThat(parts.get()).map(cluster::groupOf).containsExactlyInAnyOrder(0, 1, 2);
    assertThat(Redlock.acrossGroups(rival, 3).lock(name).tryAcquire()).isEmpty();

    assertThat(store.locks().forceFree(parts.get().get(0))).isEqualTo(1);
    assertThat(held.extend()).isTrue();
    assertThat(store.locks().forceFree(parts.get().get(0))).isEqualTo(1);
    assertThat(held.extend()).isFalse();
    assertThat(lossOf(held)).isCompletedWithValue(LossReason.REVOKED);
    held.close();
    assertExclusiveWithRisingTokens(10, lock, Redlock.acrossGroups(rival, 3).lock(name));
  }

  @Test
  void acrossGroupsWorksWhileAMajorityOfGroupsIsUp() {
    try (Cluster spread = Cluster.builder().options("--replicas", "1").start();
        Redoubt client = Redoubt.connect(spread.grpcAddresses())) {
      DistributedLock lock = Redlock.acrossGroups(client, spread.groups()).lock(name);
      spread.leaderOf(0).kill();
      assertExclusiveWithRisingTokens(5, lock, lock);
      spread.leaderOf(1).kill();
      assertThatThrownBy(lock::tryAcquire).isInstanceOf(LockUnavailableException.class);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void worksWithAMinorityDownEvenFromTheStartAndRefusesWithAMajorityDown() {
    node(2).kill();
    try (Redlock redlock = connect(0, 1, 2)) {
      DistributedLock lock = redlock.lock(name).withLease(Duration.ofSeconds(2));
      assertExclusiveWithRisingTokens(10, lock, lock);

      node(2).start();
      clusters.get(2).awaitReady();
      HeldLock held = Poll.value("the third cluster to take part", () -> grantedByAll(lock));
      CompletableFuture<LossReason> loss = lossOf(held);
      node(1).freeze();
      assertThat(held.extend()).isTrue();
      assertExclusiveWithRisingTokens(5, redlock.lock("b" + name), redlock.lock("b" + name));
      assertThat(held.isHeld()).isTrue();

      node(2).kill();
      assertThatThrownBy(redlock.lock("c" + name).withLease(HOUR)::tryAcquire)
          .isInstanceOf(LockUnavailableException.class)
          .hasMessageContaining("2 of its 3");
      assertThat(loss.join()).isEqualTo(LossReason.EXPIRED);
      awaitFree("c" + name);
      node(1).kill();
      assertThatThrownBy(() -> connect(0, 1, 2)).isInstanceOf(UnreachableException.class);
    }
  }

  private Optional<HeldLock> grantedByAll(DistributedLock lock) {
    HeldLock held = lock.acquire(LONG);
    Poll.sleep(BRIEF);
    if (IntStream.range(0, 3).noneMatch(i -> call(i, "LOCK.INFO", name).isNil())) {
      return Optional.of(held);
    }
    held.close();
    return Optional.empty();
  }

  private long tokenWithout(int left, DistributedLock lock) {
    call(left, "LOCK.ACQUIRE", name, "test", "60000", "WAIT", "60000");
    try (HeldLock held = lock.acquire(LONG)) {
      return held.fencingToken();
    } finally {
      call(left, "LOCK.ABANDON", name, "test");
    }
  }

  private Resp call(int cluster, String... command) {
    return node(cluster).call(command);
  }

  private ClusterNode node(int cluster) {
    return clusters.get(cluster).node(0);
  }

  private Redlock connect(int... order) {
    return Redlock.connect(
        IntStream.of(order)
            .mapToObj(i -> at(node(i).grpcAddress()))
            .toArray(Redoubt.Builder[]::new));
  }

  private static Redoubt.Builder at(String seed) {
    return Redoubt.builder().seeds(seed);
  }
}
