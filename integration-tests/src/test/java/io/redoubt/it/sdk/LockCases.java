package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.client.DistributedLock;
import io.redoubt.client.HeldLock;
import io.redoubt.client.LockInfo;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.LossReason;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** Gives each test two clients and a lock name of its own, and checks that it leaves nothing. */
abstract class LockCases {
  static final Duration LONG = Poll.PATIENCE;
  static final Duration BRIEF = Duration.ofMillis(50);

  /** Outlasts a test, so that only a release can free the lock. */
  static final Duration HOUR = Duration.ofHours(1);

  final Cluster cluster;
  Redoubt store;
  Redoubt rival;
  String name;

  LockCases(Cluster cluster) {
    this.cluster = cluster;
  }

  @BeforeEach
  void connect(TestInfo test) {
    store = Redoubt.connect(cluster.grpcAddresses());
    rival = Redoubt.connect(cluster.grpcAddresses());
    name = test.getTestMethod().orElseThrow().getName();
  }

  @AfterEach
  void closingLeavesNoThread() {
    store.close();
    rival.close();
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .doesNotContain("redoubt-io", "redoubt-worker", "redoubt-connect");
  }

  void awaitWaiters(String lock, long count) {
    Poll.until(
        count + " to wait for " + lock,
        () -> rival.locks().info(lock).map(LockInfo::waiters).orElse(0L) == count);
  }

  void awaitFree(String lock) {
    Poll.until(lock + " to be free", () -> rival.locks().info(lock).isEmpty());
  }

  static CompletableFuture<LossReason> lossOf(HeldLock held) {
    CompletableFuture<LossReason> loss = new CompletableFuture<>();
    held.onLost(loss::complete);
    return loss;
  }

  static <T> CompletableFuture<T> onNewThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  /** Each lock gets a thread that takes it again and again. All of them must exclude each other. */
  static void assertExclusiveWithRisingTokens(int rounds, DistributedLock... locks) {
    AtomicInteger inside = new AtomicInteger();
    List<Long> tokens = Collections.synchronizedList(new ArrayList<>());
    Function<DistributedLock, Boolean> work =
        lock -> {
          for (int i = 0; i < rounds; i++) {
            try (HeldLock held = lock.acquire(LONG)) {
              assertThat(inside.incrementAndGet()).isEqualTo(1);
              tokens.add(held.fencingToken());
              Poll.sleep(Duration.ofMillis(1));
              inside.decrementAndGet();
            }
          }
          return true;
        };
    Stream.of(locks)
        .map(lock -> onNewThread(() -> work.apply(lock)))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(tokens).hasSize(rounds * locks.length).isSorted().doesNotHaveDuplicates();
  }
}
