package io.redoubt.it.lock;

import static io.redoubt.it.lock.RespLock.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.client.DistributedLock;
import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.LockTimeoutException;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.Cut;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Relay;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import io.redoubt.it.harness.Route;
import io.redoubt.it.lock.LockChecker.Kind;
import io.redoubt.it.lock.LockChecker.Violation;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ways in which a client, or its link, has broken the locks of other systems. */
class ClientFaultsIT {
  private static final Duration LEASE = Duration.ofSeconds(1);
  private static final Duration PAST_THE_LEASE = LEASE.plusMillis(200);

  private static Cluster cluster;
  private static Redoubt rival;

  private Route route;
  private Redoubt store;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().groups(1).partitionable().start();
    cluster.awaitPreferredLeaders();
    rival = Redoubt.connect(cluster.grpcAddresses());
  }

  @AfterAll
  static void stop() {
    rival.close();
    cluster.close();
  }

  @BeforeEach
  void connect() {
    route = cluster.newRoute();
    store = Redoubt.connect(route.grpcAddresses());
    store.set("session", "open");
  }

  @AfterEach
  void disconnect() {
    route.each(Relay::heal);
    store.close();
    route.close();
  }

  /** Kleppmann's objection to Redlock. The unfenced lock shows that this test can fail. */
  @Test
  void aHolderFrozenPastItsLeaseLosesUpdatesOnlyWithoutFencing() {
    List<String> locks = List.of("fenced", Contender.UNFENCED);
    try (Contest contest = new Contest(cluster, 2, locks)) {
      ClientProcess sleeper = contest.clients().get(0);
      locks.forEach(sleeper::linger);
      sleeper.process().freeze();
      locks.forEach(lock -> contest.awaitProgressWithout(sleeper, lock));
      locks.forEach(sleeper::resume);
      sleeper.process().thaw();
      contest.finish();

      assertThat(sleeper.holds("fenced")).extracting(Hold::write).contains(Hold.Write.REFUSED);
      assertThat(contest.violations("fenced")).isEmpty();
      assertThat(contest.violations(Contender.UNFENCED))
          .extracting(Violation::kind)
          .containsOnly(Kind.LOST_UPDATE);
    }
  }

  @Test
  void aWriteWithAnExpiredTokenIsRefusedOverResp() {
    RespLock lock = resp("expired");
    long stale = lock.acquire("sleeper", Duration.ofMillis(100));
    long fresh = lock.acquire("next", ENDLESS);
    assertThat(lock.fencedSet(fresh, "fresh")).isEqualTo(Resp.OK);
    assertThat(lock.fencedSet(stale, "stale").text()).startsWith("LOCKLOST");
    assertThat(lock.renew(stale, ENDLESS)).isFalse();
    assertThat(lock.release(stale)).isFalse();
    assertThat(store.get("expired")).contains("fresh");
    assertThat(lock.info("token")).isEqualTo(fresh);
  }

  /** redisson#7367 */
  @Test
  void aRequestThatIsSentAgainNeedsOneUnlock() {
    RespLock lock = resp("resent");
    route.each(link -> link.holdRepliesFrom("LOCK.ACQUIRE"));
    CompletableFuture<HeldLock> grant = store.lock("resent").withLease(ENDLESS).acquireAsync();
    lock.awaitInfo("holders", 1);
    long token = lock.info("token");
    assertThat(grant).isNotDone();
    route.each(Relay::reset);
    try (HeldLock held = granted(grant)) {
      assertThat(held.fencingToken()).isEqualTo(token);
    }
    lock.awaitFree();

    long first = lock.acquire("twice", ENDLESS);
    assertThat(lock.acquire("twice", ENDLESS)).isEqualTo(first);
    assertThat(lock.release(first)).isTrue();
    assertThat(lock.info("holders")).isZero();
  }

  /** redisson#7272. Four callers contend, so that interrupts also meet those that queue. */
  @Test
  void interruptsLeaveNoHoldAndNoRenewal() {
    DistributedLock lock = store.lock("interrupted").withLease(LEASE);
    AtomicInteger acquired = new AtomicInteger();
    AtomicInteger interrupted = new AtomicInteger();
    Runnable attempt =
        () -> {
          try {
            lock.acquire().close();
            acquired.incrementAndGet();
          } catch (RedoubtException e) {
            interrupted.addAndGet(Thread.interrupted() ? 1 : 0);
          }
        };
    Random random = new Random(1);
    for (int round = 0; round < 250; round++) {
      List<Thread> callers = IntStream.range(0, 4).mapToObj(i -> new Thread(attempt)).toList();
      callers.forEach(Thread::start);
      for (Thread caller : callers) {
        LockSupport.parkNanos(random.nextLong(1L << random.nextInt(16, 24)));
        caller.interrupt();
      }
      callers.forEach(caller -> Uninterruptibles.joinUninterruptibly(caller, Poll.PATIENCE));
    }
    assertThat(acquired).hasPositiveValue();
    assertThat(interrupted).hasPositiveValue().hasValue(1000 - acquired.get());

    Poll.sleep(LEASE);
    AtomicBoolean mentioned = new AtomicBoolean();
    route.each(
        link -> link.watch(sent -> mentioned.compareAndSet(false, sent.contains("interrupted"))));
    assertThat(resp("interrupted").info("holders")).isZero();
    Poll.sleep(LEASE);
    assertThat(mentioned).as("a request about the lock").isFalse();
  }

  /** jetcd#1383, redisson#4698 */
  @Test
  void aHoldSurvivesBriefDropsAndItsHolderHearsOfACutFirst() {
    try (HeldLock held = store.lock("dropped").withLease(LEASE).acquire()) {
      AtomicBoolean told = new AtomicBoolean();
      held.onLost(reason -> told.set(true));
      CompletableFuture<Boolean> toldFirst =
          rival
              .lock("dropped")
              .acquireAsync()
              .thenApply(
                  next -> {
                    try (next) {
                      return told.get() && !held.isHeld();
                    }
                  });
      Duration drop = LEASE.dividedBy(10);
      for (int lease = 0; lease < 20; lease++) {
        Cut how = lease % 2 == 0 ? Cut.RESET : Cut.BLACK_HOLE;
        route.each(link -> link.cut(how));
        Poll.sleep(drop);
        route.each(Relay::heal);
        Poll.sleep(LEASE.minus(drop));
        assertThat(held.isHeld()).as("held after drop %d, a %s", lease, how).isTrue();
      }
      assertThat(told).isFalse();
      assertThat(toldFirst).isNotDone();

      route.each(link -> link.cut(Cut.BLACK_HOLE));
      assertThat(toldFirst).succeedsWithin(Poll.PATIENCE).isEqualTo(true);
      route.each(Relay::heal);
    }
  }

  /** node-redlock#296 */
  @Test
  void aGrantAfterAWaitLongerThanTheLeaseHasTimeLeft() {
    RespLock lock = resp("awaited");
    long blocker = lock.acquire("blocker", ENDLESS);
    CompletableFuture<HeldLock> grant = store.lock("awaited").withFixedLease(LEASE).acquireAsync();
    lock.awaitInfo("waiters", 1);
    try (RespClient second = lock.ask("second", LEASE, Poll.PATIENCE)) {
      Poll.sleep(PAST_THE_LEASE);
      assertThat(lock.release(blocker)).isTrue();
      try (HeldLock held = granted(grant)) {
        assertThat(held.isHeld()).isTrue();
        held.fenced().set("awaited", "first");
      }
      assertThat(lock.fencedSet(second.read().asLong(), "second")).isEqualTo(Resp.OK);
    }
  }

  /** The same, where the time passes on the grant's way back. */
  @Test
  void aGrantThatArrivesAfterItsLeaseIsNotHandedOut() {
    RespLock lock = resp("late");
    route.each(link -> link.holdRepliesFrom("LOCK.ACQUIRE"));
    CompletableFuture<HeldLock> grant = store.lock("late").withFixedLease(LEASE).acquireAsync();
    Poll.sleep(PAST_THE_LEASE);
    route.each(Relay::heal);
    try (HeldLock held = granted(grant)) {
      assertThat(held.isHeld()).isTrue();
      assertThat(lock.info("token")).isEqualTo(held.fencingToken());
    }
  }

  enum Departure {
    SDK_TIMES_OUT,
    SDK_CLOSES,
    SDK_IS_RESET,
    SDK_FALLS_SILENT,
    RESP_TIMES_OUT,
    RESP_DISCONNECTS
  }

  /** etcd#9921. A grant to the waiter that left would outlast the test. */
  @ParameterizedTest
  @EnumSource
  void aWaiterThatLeavesIsSkipped(Departure departure) {
    RespLock lock = resp(departure.name());
    long blocker = lock.acquire("blocker", ENDLESS);
    Runnable leave = queue(lock, departure);
    try (RespClient next = lock.ask("next", ENDLESS, Poll.PATIENCE)) {
      leave.run();
      assertThat(lock.release(blocker)).isTrue();
      assertThat(next.read().asLong()).isGreaterThan(blocker);
    }
  }

  /**
   * Queues a waiter. The result has it leave ahead of a second, and gives the leader time to tell.
   */
  private Runnable queue(RespLock lock, Departure departure) {
    DistributedLock sdk = store.lock(lock.name()).withLease(ENDLESS);
    Duration brief = Duration.ofMillis(300);
    return switch (departure) {
      case SDK_TIMES_OUT -> {
        CompletableFuture<HeldLock> grant = sdk.acquireAsync(brief);
        yield () ->
            assertThat(grant)
                .failsWithin(Poll.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(LockTimeoutException.class);
      }
      case SDK_CLOSES -> queue(lock, sdk, store::close, Duration.ZERO);
      case SDK_IS_RESET -> queue(lock, sdk, () -> route.each(link -> link.cut(Cut.RESET)), brief);
      case SDK_FALLS_SILENT ->
          queue(
              lock, sdk, () -> route.each(link -> link.cut(Cut.BLACK_HOLE)), Duration.ofSeconds(2));
      case RESP_TIMES_OUT -> {
        RespClient waiter = lock.ask("gone", ENDLESS, brief);
        yield () -> {
          try (waiter) {
            assertThat(waiter.read().isNil()).isTrue();
          }
        };
      }
      case RESP_DISCONNECTS -> {
        RespClient waiter = lock.ask("gone", ENDLESS, ENDLESS);
        lock.awaitInfo("waiters", 1);
        yield () -> {
          lock.awaitInfo("waiters", 2);
          waiter.close();
          lock.awaitInfo("waiters", 1);
        };
      }
    };
  }

  private static Runnable queue(
      RespLock lock, DistributedLock sdk, Runnable leave, Duration notice) {
    var unused = sdk.acquireAsync();
    lock.awaitInfo("waiters", 1);
    return () -> {
      lock.awaitInfo("waiters", 2);
      leave.run();
      Poll.sleep(notice);
    };
  }

  private static HeldLock granted(CompletableFuture<HeldLock> grant) {
    return grant.orTimeout(Poll.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  /** Through a follower, which has to forward. */
  private static RespLock resp(String name) {
    return new RespLock(cluster.node(1), name);
  }
}
