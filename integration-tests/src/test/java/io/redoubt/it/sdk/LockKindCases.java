package io.redoubt.it.sdk;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.DistributedLock;
import io.redoubt.client.DistributedReadWriteLock;
import io.redoubt.client.Election;
import io.redoubt.client.Election.Leader;
import io.redoubt.client.HeldLock;
import io.redoubt.client.error.LockLostException;
import io.redoubt.it.harness.Cluster;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** What is built on the plain lock. */
abstract class LockKindCases extends LockCases {
  LockKindCases(Cluster cluster) {
    super(cluster);
  }

  @Test
  void theJavaViewIsReentrantAndBelongsToItsThread() throws InterruptedException {
    Lock lock = store.lock(name).asJavaLock();
    lock.lockInterruptibly();
    assertThat(store.lock(name).asJavaLock().tryLock()).isTrue();
    assertThat(rival.lock(name).asJavaLock().tryLock(10, MILLISECONDS)).isFalse();
    assertThat(onNewThread(lock::tryLock).join()).isFalse();
    assertThatThrownBy(CompletableFuture.runAsync(lock::unlock)::join)
        .hasCauseInstanceOf(IllegalMonitorStateException.class);
    lock.unlock();
    assertThat(store.locks().info(name)).isPresent();
    lock.unlock();
    assertThat(store.locks().info(name)).isEmpty();
    assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
  }

  @Test
  @SuppressWarnings("LockNotBeforeTry")
  void theJavaViewHandlesInterruptsAndLoss() {
    Lock lock = store.lock(name).asJavaLock();
    Thread.currentThread().interrupt();
    assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
    Thread.currentThread().interrupt();
    lock.lock();
    assertThat(Thread.interrupted()).isTrue();

    store.close();
    assertThatThrownBy(lock::lock).isInstanceOf(LockLostException.class);
    assertThatThrownBy(lock::unlock).isInstanceOf(LockLostException.class);
    assertThatThrownBy(lock::unlock).isInstanceOf(IllegalMonitorStateException.class);
  }

  @Test
  void readersShareButDoNotOvertakeAWriter() {
    DistributedReadWriteLock lock = store.readWriteLock(name);
    List<HeldLock> readers = List.of(lock.readLock().acquire(), lock.readLock().acquire());
    CompletableFuture<HeldLock> writer = lock.writeLock().acquireAsync();
    awaitWaiters(name, 1);
    assertThat(lock.readLock().tryAcquire()).isEmpty();
    readers.get(0).close();
    assertThat(store.locks().info(name).orElseThrow().waiters()).isEqualTo(1);
    readers.get(1).close();
    try (HeldLock writing = writer.join()) {
      assertThat(writing.fencingToken()).isGreaterThan(readers.get(1).fencingToken());
      assertThat(lock.readLock().tryAcquire()).isEmpty();
    }
    assertThat(lock.readLock().tryAcquire()).isPresent();
  }

  @Test
  void aSemaphoreCountsPermits() {
    HeldLock two = store.semaphore(name, 3, 2).acquire();
    assertThat(rival.semaphore(name, 3, 2).tryAcquire()).isEmpty();
    assertThat(rival.semaphore(name, 3).tryAcquire()).isPresent();
    assertThat(rival.semaphore(name, 3).tryAcquire()).isEmpty();
    assertThat(store.locks().info(name).orElseThrow().holders()).isEqualTo(2);
    two.close();
    assertThat(rival.semaphore(name, 3, 2).tryAcquire()).isPresent();
  }

  @Test
  void severalLocksInAnyOrderNeverDeadlock() {
    String a = cluster.tagOf(0) + name;
    String b = cluster.tagOf(1) + name;
    String c = cluster.tagOf(2) + name;
    assertExclusiveWithRisingTokens(
        15,
        store.multiLock(a, b, c),
        rival.multiLock(c, b, a, b),
        store.multiLock(c, b),
        rival.lock(b));
  }

  @Test
  void severalLocksAreAllHeldOrNone() {
    String a = "a" + name;
    String b = "b" + name;
    HeldLock obstacle = rival.lock(b).acquire();
    DistributedLock both = store.multiLock(a, b).withLease(HOUR);
    assertThat(both.tryAcquire(BRIEF)).isEmpty();
    awaitFree(a);

    CompletableFuture<HeldLock> grant = both.acquireAsync();
    awaitWaiters(b, 1);
    obstacle.close();
    HeldLock held = grant.join();
    assertThat(held.fencedBy(a).incr(a) + held.fencedBy(b).incr(b)).isEqualTo(2);
    assertThatThrownBy(held::fenced).isInstanceOf(UnsupportedOperationException.class);
    assertThat(rival.locks().forceFree(b)).isEqualTo(1);
    assertThat(held.extend()).isFalse();
    assertThat(held.isHeld()).isFalse();
    held.close();
    awaitFree(a);
  }

  @Test
  void observersFollowAnElection() throws InterruptedException {
    Election election = rival.election(name);
    BlockingQueue<Optional<Leader>> seen = new LinkedBlockingQueue<>();
    Election.Observation observation = election.observe(seen::add);
    assertThat(next(seen)).isEmpty();

    HeldLock first = store.election(name).campaign("http://one/");
    assertThat(next(seen)).contains(new Leader("http://one/", first.fencingToken()));
    CompletableFuture<HeldLock> second = store.election(name).candidate("two").acquireAsync();
    awaitWaiters(name, 1);
    first.close();
    Leader two = new Leader("two", second.join().fencingToken());
    assertThat(next(seen)).contains(two);
    assertThat(election.leader()).contains(two);

    observation.close();
    BlockingQueue<Optional<Leader>> seenLater = new LinkedBlockingQueue<>();
    election.observe(seenLater::add);
    assertThat(next(seenLater)).contains(two);
    store.close();
    assertThat(next(seenLater)).isEmpty();
    assertThat(seen).isEmpty();
  }

  private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    return requireNonNull(queue.poll(LONG.toSeconds(), SECONDS));
  }
}
