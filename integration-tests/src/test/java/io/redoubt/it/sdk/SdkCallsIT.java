package io.redoubt.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.HeldLock;
import io.redoubt.client.Message;
import io.redoubt.client.Redoubt;
import io.redoubt.client.Response;
import io.redoubt.client.Subscription;
import io.redoubt.client.Transaction;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.LockLostException;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.error.OutcomeUnknownException;
import io.redoubt.client.error.UnreachableException;
import io.redoubt.client.error.WrongPasswordException;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Relay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The life of calls and clients, against one node that has a password. */
class SdkCallsIT {
  private static final String PASSWORD = "open sesame";
  private static final Duration LONG = Poll.PATIENCE;

  private static Cluster cluster;
  private static ClusterNode node;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().nodes(1).password(PASSWORD).start();
    node = cluster.node(0);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void subscriptionsHearTheirOwnKindInOrderUntilTheyAreClosed() throws InterruptedException {
    try (Redoubt store = at(node.grpcAddress()).password(PASSWORD).connect()) {
      Heard byName = new Heard();
      Heard byPattern = new Heard();
      Heard sharded = new Heard();
      Subscription first = store.subscribe(byName, "news", "sport");
      store.psubscribe(byPattern, "n*");
      store.ssubscribe(sharded, "news");

      IntStream.range(0, 200)
          .mapToObj(i -> store.async().publish("sport", "" + i))
          .toList()
          .forEach(CompletableFuture::join);
      for (int i = 0; i < 200; i++) {
        assertThat(byName.next()).isEqualTo("sport " + i);
      }
      assertThat(store.publish("news", "plain")).isEqualTo(2);
      assertThat(store.spublish("news", "sharded")).isEqualTo(1);
      Transaction<String, String> transaction = store.transaction();
      CompletableFuture<Long> counted = transaction.queue().publish("news", "logged");
      assertThat(transaction.exec()).isTrue();
      assertThat(counted.join()).isZero();
      assertThat(List.of(byPattern.next(), byPattern.next(), sharded.next()))
          .containsExactly("n* news plain", "n* news logged", "news sharded");

      first.close();
      Poll.until("the subscription's end", () -> store.publish("sport", "late") == 0);
      assertThatThrownBy(() -> store.subscribe(byName)).isInstanceOf(CommandRefusedException.class);
    }
  }

  @Test
  void aListenerThatFallsBehindIsToldOfTheGap() throws InterruptedException {
    CompletableFuture<Boolean> resume = new CompletableFuture<>();
    Heard slow =
        new Heard() {
          @Override
          public void onMessage(Message<String, String> message) {
            resume.join();
          }
        };
    try (Redoubt store = at(node.grpcAddress()).password(PASSWORD).connect()) {
      store.subscribe(slow, "flood");
      String megabyte = "x".repeat(1 << 20);
      assertThat(IntStream.range(0, 64).anyMatch(i -> store.publish("flood", megabyte) == 0))
          .isTrue();
      resume.complete(true);
      assertThat(slow.next()).isEqualTo(Heard.GAP);
      assertThat(store.publish("flood", "again")).isEqualTo(1);
    }
  }

  @Test
  void aTransactionRunsOnlyIfItsWatchedKeysAreUnchanged() {
    try (Redoubt store = at(node.grpcAddress()).password(PASSWORD).connect()) {
      Transaction<String, String> spoiled = store.transaction().watch("watched");
      CompletableFuture<Long> lost = spoiled.queue().incr("in a transaction");
      store.set("watched", "text");
      assertThat(spoiled.exec()).isFalse();
      assertThat(lost).isCancelled();

      Transaction<String, String> fresh = store.transaction().watch("watched");
      CompletableFuture<Long> refused = fresh.queue().incr("watched");
      CompletableFuture<Long> count = fresh.queue().incr("in a transaction");
      assertThat(fresh.execAsync().join()).isTrue();
      assertThat(refused).isCompletedExceptionally();
      assertThat(count).isCompletedWithValue(1L);
      assertThatThrownBy(fresh::exec).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void aFencedTransactionNeedsItsLock() {
    try (Redoubt store = at(node.grpcAddress()).password(PASSWORD).connect();
        HeldLock lock = store.lock("fence").acquire()) {
      Transaction<String, String> first = lock.fenced().transaction();
      CompletableFuture<Long> count = first.queue().incr("fenced count");
      assertThat(first.exec()).isTrue();
      assertThat(count).isCompletedWithValue(1L);

      Transaction<String, String> late = lock.fenced().transaction();
      CompletableFuture<Long> refused = late.queue().incr("fenced count");
      store.locks().forceFree("fence");
      assertThatThrownBy(late::exec).isInstanceOf(LockLostException.class);
      assertThat(refused).isCompletedExceptionally();
      assertThat(store.get("fenced count")).contains("1");
    }
  }

  @Nested
  class BlockingPops extends BlockingPopCases {
    BlockingPops() {
      super(node, SdkCallsIT::at);
    }
  }

  @Test
  void connectingNeedsThePassword() {
    assertThatThrownBy(() -> Redoubt.connect(node.grpcAddress()))
        .isInstanceOf(WrongPasswordException.class)
        .hasMessageContaining("needs a password");
    assertThatThrownBy(() -> at(node.grpcAddress()).password("guess").connect())
        .isInstanceOf(WrongPasswordException.class)
        .hasMessageContaining("refused the password");
  }

  @Test
  void connectingNeedsOneLiveSeed() {
    String unused = Ports.address(Ports.next());
    assertThatThrownBy(() -> Redoubt.connect(unused))
        .isInstanceOf(UnreachableException.class)
        .hasMessageContaining(unused);
    try (Redoubt store = at(unused, node.grpcAddress()).connect()) {
      assertThat(store.incr("seeds")).isEqualTo(1);
    }
  }

  @Test
  void aWriteWhoseReplyIsLostIsAppliedOnce() {
    try (Relay proxy = new Relay(node.grpcPort());
        Redoubt store = at(proxy.address()).connect()) {
      CompletableFuture<Long> sum = applyUnheard(proxy, store, "lost");
      proxy.reset();
      assertThat(sum.join()).isEqualTo(1);
      assertThat(store.get("lost")).contains("1");
    }
  }

  @Test
  void aNodeThatLeavesItsSeedAddressIsFoundAtItsOwn() {
    Relay proxy = new Relay(node.grpcPort());
    try (Redoubt store = at(proxy.address()).connect()) {
      try (proxy) {
        assertThat(store.incr("moved")).isEqualTo(1);
      }
      assertThat(store.incr("moved")).isEqualTo(2);
    }
  }

  @Test
  void aCommandRunByANodeIsNotRepeatedUnlessItOnlyReads() {
    try (Relay proxy = new Relay(node.grpcPort());
        Redoubt store = at(proxy.address()).connect()) {

      proxy.holdRepliesFrom("INCR");
      CompletableFuture<Response> sum = store.async().execute("INCR", "unary");
      awaitOne("unary");
      CompletableFuture<List<String>> keys = store.async().keys("no such key");
      proxy.reset();
      assertThatThrownBy(sum::join).hasCauseInstanceOf(OutcomeUnknownException.class);
      assertThat(keys.join()).isEmpty();
      assertThat(store.get("unary")).contains("1");
    }
  }

  @Test
  void closingFailsEachCallInItsTrueClassAndLeavesNoThread() {
    try (Relay proxy = new Relay(node.grpcPort())) {
      Redoubt store = at(proxy.address()).connect();
      CompletableFuture<Long> sent = applyUnheard(proxy, store, "closed");
      CompletableFuture<Optional<String>> read = store.async().get("elsewhere");
      // A write waits for the read of its key.
      CompletableFuture<Long> unsent = store.async().incr("elsewhere");
      CompletableFuture<Long> size = store.async().dbsize();
      store.close();

      assertThat(List.of(sent, read, unsent, size)).allMatch(CompletableFuture::isDone);
      assertThatThrownBy(sent::join).hasCauseInstanceOf(OutcomeUnknownException.class);
      for (CompletableFuture<?> call : List.of(read, unsent, size)) {
        assertThatThrownBy(call::join).hasCauseInstanceOf(NotAppliedException.class);
      }
      assertThatThrownBy(() -> store.incr("elsewhere"))
          .isInstanceOf(NotAppliedException.class)
          .hasMessageContaining("closed");
      assertThat(node.call("GET", "elsewhere").isNil()).isTrue();
      assertThat(Thread.getAllStackTraces().keySet())
          .extracting(Thread::getName)
          .doesNotContain("redoubt-io", "redoubt-worker");
    }
  }

  @Test
  void closingUnderLoadStrandsNoCall() throws InterruptedException {
    Redoubt store = at(node.grpcAddress()).maxInFlight(50).connect();
    List<CompletableFuture<Long>> calls = Collections.synchronizedList(new ArrayList<>());
    Runnable load =
        () -> IntStream.range(0, 5000).forEach(i -> calls.add(store.async().incr("busy")));
    List<Thread> callers = Stream.generate(() -> new Thread(load)).limit(4).toList();
    callers.forEach(Thread::start);
    store.incr("busy");
    store.close();
    for (Thread caller : callers) {
      caller.join();
    }
    Map<Class<?>, Long> outcomes =
        calls.stream()
            .map(
                call ->
                    call.<Class<?>>handle(
                        (sum, failure) -> failure == null ? Long.class : failure.getClass()))
            .collect(Collectors.groupingBy(CompletableFuture::join, Collectors.counting()));
    long certain = 1 + outcomes.getOrDefault(Long.class, 0L);
    assertThat(node.call("GET", "busy").asLong())
        .isBetween(certain, certain + outcomes.getOrDefault(OutcomeUnknownException.class, 0L));
  }

  @Test
  void anInterruptEndsTheWaitHonestly() {
    try (Relay proxy = new Relay(node.grpcPort());
        Redoubt store = at(proxy.address()).connect()) {
      Thread caller = Thread.currentThread();
      caller.interrupt();
      assertThatThrownBy(() -> store.incr("interrupted")).isInstanceOf(NotAppliedException.class);
      assertThat(Thread.interrupted()).isTrue();

      store.set("interrupted", "0");
      proxy.holdRepliesFrom("INCR");
      var unused =
          CompletableFuture.runAsync(() -> awaitOne("interrupted")).thenRun(caller::interrupt);
      assertThatThrownBy(() -> store.incr("interrupted"))
          .isInstanceOf(OutcomeUnknownException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aFullWindowHoldsCallersBack() throws Exception {
    try (Relay proxy = new Relay(node.grpcPort());
        Redoubt store = at(proxy.address()).maxInFlight(1).connect()) {
      CompletableFuture<Long> first = applyUnheard(proxy, store, "window");
      CompletableFuture<Long> second = new CompletableFuture<>();
      Thread caller = new Thread(() -> second.complete(store.async().incr("window").join()));
      caller.start();
      Poll.until(
          "the caller to wait for room", () -> caller.getState() == Thread.State.TIMED_WAITING);
      assertThat(node.call("GET", "window").asLong()).isEqualTo(1);
      proxy.reset();
      assertThat(List.of(first.join(), second.join())).containsExactly(1L, 2L);
    }
  }

  @Test
  void callbacksMayBlockAndEvenClose() {
    Redoubt store = at(node.grpcAddress()).maxInFlight(2).connect();
    List<CompletableFuture<Long>> calls = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      calls.add(
          store
              .async()
              .incr("nested")
              .thenApply(sum -> store.incr("nested"))
              .thenApply(sum -> store.async().incr("nested").thenApply(Math::abs).join()));
    }
    calls.forEach(CompletableFuture::join);
    assertThat(store.get("nested")).contains("30");
    assertThat(store.async().incr("nested").thenRun(store::close)).succeedsWithin(LONG);
  }

  @Test
  void anOversizedCommandIsRefusedAtOnceAndHarmsNoOther() {
    try (Redoubt store = at(node.grpcAddress()).connect()) {
      String[] keys = Collections.nCopies(1 << 20, "k").toArray(String[]::new);
      assertThatThrownBy(() -> store.del(keys))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("too large");
      assertThatThrownBy(() -> store.execute("SET", "after", new byte[5 << 20]))
          .isInstanceOf(NotAppliedException.class)
          .hasMessageContaining("exceeds maximum size");
      assertThat(store.incr("after")).isEqualTo(1);
    }
  }

  /** Returns once the node has raised the key to 1, and its reply is lost. */
  private static CompletableFuture<Long> applyUnheard(Relay proxy, Redoubt store, String key) {
    store.set(key, "0");
    proxy.holdRepliesFrom("INCR");
    CompletableFuture<Long> sum = store.async().incr(key);
    awaitOne(key);
    assertThat(sum).isNotDone();
    return sum;
  }

  private static void awaitOne(String key) {
    Poll.until(key + " to be 1", () -> "1".equals(node.call("GET", key).text()));
  }

  private static Redoubt.Builder at(String... seeds) {
    return Redoubt.builder().seeds(seeds).password(PASSWORD).timeout(LONG);
  }
}
