package io.redoubt.it.lock;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.RespClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.redisson.Redisson;
import org.redisson.api.RFencedLock;
import org.redisson.api.RMapCache;
import org.redisson.api.RReadWriteLock;
import org.redisson.api.RSemaphore;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.event.EntryCreatedListener;
import org.redisson.config.Config;

/**
 * What applications use on Redis runs as it is: Redisson with its defaults, and the classic locks.
 * Two clients contend, each through one of the followers.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class RedisLocksIT {
  private static final int ROUNDS = 5;
  private static final int THREADS_PER_CLIENT = 2;

  @AutoClose private static final Cluster cluster = Cluster.builder().groups(1).start();
  private static List<ClusterNode> followers;
  private static RedissonClient one;
  private static RedissonClient other;

  @BeforeAll
  static void connect() {
    cluster.awaitPreferredLeaders();
    followers = cluster.nodesOtherThan(cluster.leaderOf(0));
    one = redisson(followers.get(0));
    other = redisson(followers.get(1));
  }

  private static RedissonClient redisson(ClusterNode node) {
    Config config = new Config();
    config.useSingleServer().setAddress("redis://" + Ports.address(node.port()));
    return Redisson.create(config);
  }

  @AfterAll
  static void disconnect() {
    one.shutdown();
    other.shutdown();
  }

  @Test
  void lockIsReentrantAndEndsWithItsLease() throws InterruptedException {
    assertThat(one.getLock("lock").tryLock()).isTrue();
    assertThat(one.getLock("lock").tryLock()).isTrue();
    one.getLock("lock").unlock();
    assertThat(other.getLock("lock").tryLock(50, TimeUnit.MILLISECONDS)).isFalse();
    one.getLock("lock").unlock();

    one.getLock("lock").lock(100, TimeUnit.MILLISECONDS);
    holding(other.getLock("lock"), () -> assertThat(one.getLock("lock").tryLock()).isFalse());
  }

  @Test
  void fencedLockGivesRisingTokens() {
    Room room = new Room(1);
    Queue<Long> tokens = new ConcurrentLinkedQueue<>();
    contend(
        client -> {
          RFencedLock lock = client.getFencedLock("fenced");
          tokens.add(lock.lockAndGetToken());
          room.visit();
          lock.unlock();
        });
    assertThat(List.copyOf(tokens)).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void readWriteLockAdmitsReadersTogetherAndAWriterAlone() {
    RReadWriteLock theirs = other.getReadWriteLock("shared");
    holding(
        one.getReadWriteLock("shared").readLock(),
        () -> {
          assertThat(theirs.writeLock().tryLock()).isFalse();
          assertThat(theirs.readLock().tryLock()).isTrue();
          theirs.readLock().unlock();
        });

    int seats = 2 * THREADS_PER_CLIENT;
    Room room = new Room(seats);
    contend(
        client -> {
          RReadWriteLock lock = client.getReadWriteLock("shared");
          holding(lock.readLock(), room::visit);
          holding(lock.writeLock(), () -> room.visit(seats));
        });
  }

  @Test
  void semaphoreAdmitsNoMoreThanItsPermits() {
    assertThat(one.getSemaphore("permits").trySetPermits(2)).isTrue();
    assertThat(one.getSemaphore("permits").tryAcquire(2)).isTrue();
    assertThat(other.getSemaphore("permits").tryAcquire()).isFalse();
    one.getSemaphore("permits").release(2);

    Room room = new Room(2);
    contend(
        client -> {
          RSemaphore semaphore = client.getSemaphore("permits");
          semaphore.acquireAsync().toCompletableFuture().join();
          room.visit();
          semaphore.release();
        });
    assertThat(other.getSemaphore("permits").availablePermits()).isEqualTo(2);
  }

  @Test
  void rateLimiterGrantsExactlyItsRateAndRefills() {
    one.getRateLimiter("hourly").trySetRate(RateType.OVERALL, 7, Duration.ofHours(1));
    AtomicInteger granted = new AtomicInteger();
    contend(client -> granted.addAndGet(client.getRateLimiter("hourly").tryAcquire() ? 1 : 0));
    assertThat(granted).hasValue(7);

    one.getRateLimiter("brief").trySetRate(RateType.OVERALL, 1, Duration.ofMillis(100));
    assertThat(one.getRateLimiter("brief").tryAcquire()).isTrue();
    assertThat(other.getRateLimiter("brief").tryAcquire(Poll.PATIENCE)).isTrue();
  }

  @Test
  void mapCacheLosesNoUpdateTellsListenersAndExpiresEntries() {
    RMapCache<String, Integer> cache = one.getMapCache("cache");
    Queue<String> created = new ConcurrentLinkedQueue<>();
    other
        .getMapCache("cache")
        .addListener((EntryCreatedListener<String, Integer>) event -> created.add(event.getKey()));
    cache.put("count", 0, 1, TimeUnit.HOURS);
    cache.put("brief", 1, 100, TimeUnit.MILLISECONDS);

    AtomicInteger updates = new AtomicInteger();
    contend(
        client -> {
          RMapCache<String, Integer> view = client.getMapCache("cache");
          int seen = view.get("count");
          updates.addAndGet(view.replace("count", seen, seen + 1) ? 1 : 0);
        });

    assertThat(cache.get("count")).isPositive().isEqualTo(updates.get());
    Poll.until("the entry to expire", () -> cache.get("brief") == null);
    assertThat(cache.keySet()).containsExactly("count");
    Poll.until("both events", () -> created.containsAll(List.of("count", "brief")));
  }

  /** Last, since the leader stays down. */
  @Test
  @Order(Integer.MAX_VALUE)
  void locksStayExclusiveThroughALeaderKill() {
    assertThat(one.getLock("kept").tryLock()).isTrue();
    Room underRedisson = new Room(1);
    Room underOwner = new Room(1);
    Room underDeadline = new Room(1);
    List<Loop> loops = loops(client -> holding(client.getLock("busy"), underRedisson::visit));
    for (ClusterNode node : followers) {
      boolean abandons = node.equals(followers.get(0));
      loops.add(loop(node, client -> ClassicLocks.withOwner(client, "owned", underOwner::visit)));
      loops.add(
          loop(
              node,
              client ->
                  ClassicLocks.withDeadline(client, "timed", abandons, underDeadline::visit)));
    }

    finish(
        loops,
        () -> {
          awaitRounds(loops);
          cluster.leaderOf(0).kill();
          assertThat(other.getLock("kept").tryLock()).isFalse();
          awaitRounds(loops);
        });

    assertThat(one.getLock("kept").isHeldByCurrentThread()).isTrue();
    one.getLock("kept").unlock();
    assertThat(other.getLock("kept").tryLock()).isTrue();
  }

  /** Has several threads of each client repeat the step. */
  private static void contend(Consumer<RedissonClient> step) {
    List<Loop> loops = loops(step);
    finish(loops, () -> awaitRounds(loops));
  }

  private static List<Loop> loops(Consumer<RedissonClient> step) {
    List<Loop> loops = new ArrayList<>();
    for (int i = 0; i < THREADS_PER_CLIENT; i++) {
      loops.add(new Loop(() -> step.accept(one)));
      loops.add(new Loop(() -> step.accept(other)));
    }
    return loops;
  }

  private static Loop loop(ClusterNode node, Consumer<RespClient> step) {
    return new Loop(
        () -> {
          try (RespClient client = node.connect()) {
            step.accept(client);
          }
        });
  }

  private static void awaitRounds(List<Loop> loops) {
    loops.forEach(loop -> loop.awaitRounds(ROUNDS));
  }

  private static void finish(List<Loop> loops, Runnable meanwhile) {
    try {
      meanwhile.run();
    } finally {
      loops.forEach(Loop::close);
    }
  }

  private static void holding(Lock lock, Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  /** What a lock guards. A visit fails if the room is full, and lasts longer than a round trip. */
  private static final class Room {
    private static final Duration STAY = Duration.ofMillis(10);

    private final Semaphore seats;

    Room(int seats) {
      this.seats = new Semaphore(seats);
    }

    void visit() {
      visit(1);
    }

    void visit(int taken) {
      assertThat(seats.tryAcquire(taken)).as("a free seat").isTrue();
      Poll.sleep(STAY);
      seats.release(taken);
    }
  }
}
