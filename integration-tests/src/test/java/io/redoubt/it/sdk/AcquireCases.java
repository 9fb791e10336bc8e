package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.DistributedLock;
import io.redoubt.client.HeldLock;
import io.redoubt.client.Redlock;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.LockTimeoutException;
import io.redoubt.client.error.LockUnavailableException;
import io.redoubt.client.error.LossReason;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** The ways to ask for a lock, and to stop asking. */
abstract class AcquireCases extends LockCases {
  AcquireCases(Cluster cluster) {
    super(cluster);
  }

  @Test
  void oneHolderAtATime() {
    assertExclusiveWithRisingTokens(25, store.lock(name), store.lock(name), rival.lock(name));
  }

  @Test
  void aTakenLockIsRefusedUntilItIsClosed() {
    DistributedLock lock = store.lock(name);
    HeldLock held = lock.tryAcquire().orElseThrow();
    assertThat(lock.tryAcquire()).isEmpty();
    assertThat(lock.tryAcquire(BRIEF)).isEmpty();
    assertThatThrownBy(() -> lock.acquire(BRIEF))
        .isInstanceOf(LockTimeoutException.class)
        .hasMessageContaining(name);
    assertThatThrownBy(lock.acquireAsync(BRIEF)::join)
        .hasCauseInstanceOf(LockTimeoutException.class);
    assertThat(store.locks().info(name).orElseThrow().waiters()).isZero();
    held.close();
    held.close();
    assertThat(held.isHeld()).isFalse();
    assertThat(rival.lock(name).tryAcquire()).isPresent();
  }

  @Test
  void waitersAreServedInOrderAndTakeNoRoomInTheWindow() {
    try (Redoubt narrow =
        Redoubt.builder().seeds(cluster.grpcAddresses()).maxInFlight(1).connect()) {
      HeldLock first = rival.lock(name).acquire();
      List<CompletableFuture<Long>> tokens = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        tokens.add(narrow.lock(name).acquireAsync().thenApply(AcquireCases::closeOnAWorker));
      }
      awaitWaiters(name, 20);
      assertThat(narrow.incr(name)).isEqualTo(1);
      first.close();
      assertThat(tokens.stream().map(CompletableFuture::join).toList()).isSorted();
    }
  }

  @Test
  void anInterruptLeavesTheQueueAndStaysSet() {
    HeldLock held = rival.lock(name).acquire();
    Thread caller = Thread.currentThread();
    var unused = CompletableFuture.runAsync(() -> awaitWaiters(name, 1)).thenRun(caller::interrupt);
    assertThatThrownBy(store.lock(name)::acquire).isInstanceOf(LockUnavailableException.class);
    assertThat(Thread.interrupted()).isTrue();
    awaitWaiters(name, 0);
    held.close();
    assertThat(store.locks().info(name)).isEmpty();
  }

  @Test
  void aFutureThatEndsInAnyOtherWayLeavesNothing() {
    DistributedLock lock = store.lock(name).withLease(HOUR);
    HeldLock held = lock.acquire();
    CompletableFuture<HeldLock> cancelled = lock.acquireAsync();
    CompletableFuture<HeldLock> overruled = lock.acquireAsync();
    awaitWaiters(name, 2);
    cancelled.cancel(false);
    overruled.complete(held);
    awaitWaiters(name, 0);
    held.close();

    // These race with their grants.
    for (int i = 0; i < 100; i++) {
      CompletableFuture<HeldLock> racing = lock.acquireAsync();
      LockSupport.parkNanos(i * 20_000L);
      if (!racing.cancel(false)) {
        racing.join().close();
      }
    }
    assertThat(lock.tryAcquire(LONG)).isPresent();
  }

  @Test
  void closingTheClientReleasesItsLocksAndLeavesItsQueues() {
    rival.lock("other " + name).acquire();
    HeldLock held = store.lock(name).withLease(HOUR).acquire();
    CompletableFuture<LossReason> loss = lossOf(held);
    CompletableFuture<HeldLock> async = store.lock("other " + name).acquireAsync();
    CompletableFuture<HeldLock> blocked = onNewThread(store.lock("other " + name)::acquire);
    awaitWaiters("other " + name, 2);
    store.close();

    assertThat(held.isHeld()).isFalse();
    assertThat(loss).isCompletedWithValue(LossReason.CLIENT_CLOSED);
    assertThat(rival.locks().info(name)).isEmpty();
    assertThat(rival.locks().info("other " + name).orElseThrow().waiters()).isZero();
    for (CompletableFuture<?> wait : List.of(async, blocked, store.lock(name).acquireAsync())) {
      assertThatThrownBy(wait::join).hasCauseInstanceOf(LockUnavailableException.class);
    }
    held.close();
  }

  @Test
  void aGrantWhoseReplyNeverCameIsAbandoned() {
    try (Relay relay = new Relay(cluster.node(0).grpcPort());
        Redoubt hasty = hastyClient(relay)) {
      relay.holdRepliesFrom("LOCK.ACQUIRE");
      assertThatThrownBy(hasty.lock(name).withLease(HOUR)::tryAcquire)
          .isInstanceOf(LockUnavailableException.class);
      assertThat(rival.locks().info(name)).isPresent();
      relay.reset();
      awaitFree(name);
    }
  }

  @Test
  void whileTimeRemainsTheSameOwnerAsksAgain() {
    try (Relay relay = new Relay(cluster.node(0).grpcPort());
        Redoubt hasty = hastyClient(relay)) {
      relay.holdRepliesFrom("LOCK.ACQUIRE");
      CompletableFuture<HeldLock> grant = hasty.lock(name).withLease(HOUR).acquireAsync();
      long token = Poll.value("the grant", () -> rival.locks().info(name)).fencingToken();
      // Sent after the request, so it times out after it too.
      assertThatThrownBy(() -> hasty.incr(name)).isInstanceOf(RedoubtException.class);
      relay.reset();
      assertThat(grant.join().fencingToken()).isEqualTo(token);
    }
  }

  @Test
  void aGrantThatArrivesTooLateIsNeverHandedOut() {
    try (Relay relay = new Relay(cluster.node(0).grpcPort());
        Redoubt slow = Redoubt.connect(relay.address())) {
      relay.holdRepliesFrom("LOCK.ACQUIRE");
      CompletableFuture<HeldLock> grant =
          slow.lock(name).withLease(Duration.ofSeconds(1)).acquireAsync();
      long stale = Poll.value("the grant", () -> rival.locks().info(name)).fencingToken();
      awaitFree(name);
      relay.heal();
      assertThat(grant.join().fencingToken()).isGreaterThan(stale);
    }
  }

  @Test
  void badArgumentsAreRefusedAtOnce() {
    DistributedLock lock = store.lock(name);
    List<Runnable> mistakes =
        List.of(
            () -> store.lock("x".repeat(4097)),
            () -> lock.withLease(Duration.ZERO),
            () -> lock.withFixedLease(Duration.ofDays(25)),
            () -> lock.tryAcquire(BRIEF.negated()),
            () -> store.semaphore(name, 0),
            () -> store.semaphore(name, 2, 3),
            () -> store.multiLock(),
            () -> store.election(name).candidate(""),
            () -> Redlock.across(store, store, rival),
            () -> Redlock.acrossGroups(store, 0),
            () -> Redlock.acrossGroups(store, 3).lock("x".repeat(4096)));
    for (Runnable mistake : mistakes) {
      assertThatThrownBy(mistake::run).isInstanceOf(IllegalArgumentException.class);
    }
  }

  private static Redoubt hastyClient(Relay relay) {
    return Redoubt.builder().seeds(relay.address()).timeout(Duration.ofSeconds(1)).connect();
  }

  private static long closeOnAWorker(HeldLock held) {
    try (held) {
      assertThat(Thread.currentThread().getName()).isEqualTo("redoubt-worker");
      return held.fencingToken();
    }
  }
}
