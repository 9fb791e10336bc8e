package io.redoubt.it.sdk;

import static io.redoubt.client.ListEnd.LEFT;
import static io.redoubt.client.ListEnd.RIGHT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.client.Popped;
import io.redoubt.client.Redoubt;
import io.redoubt.client.Scored;
import io.redoubt.client.Taken;
import io.redoubt.client.Transaction;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Relay;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The SDK's pops that wait, on a cluster of one node. */
abstract class BlockingPopCases {
  private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();
  private static final Duration BRIEFLY = Duration.ofMillis(5);

  private final ClusterNode node;
  private final Function<String, Redoubt.Builder> at;
  private final Redoubt store;

  /** {@code at} gives the settings for an address. */
  BlockingPopCases(ClusterNode node, Function<String, Redoubt.Builder> at) {
    this.node = node;
    this.at = at;
    store = connect(node.grpcAddress());
  }

  @AfterEach
  void close() {
    store.close();
  }

  private Redoubt connect(String address) {
    return at.apply(address).database(3).maxInFlight(2).connect();
  }

  private void awaitWaiters(int count) {
    Poll.until(
        count + " waiters",
        () ->
            node.status().orElseThrow().getReplicasList().stream()
                    .mapToLong(replica -> replica.getWaiters())
                    .sum()
                == count);
  }

  @Test
  void everyPopHasItsShape() {
    store.rpush("{p}list", "a", "b", "c", "d", "e");
    assertThat(store.blpop(FOR_EVER, "{p}none", "{p}list")).contains(new Taken<>("{p}list", "a"));
    assertThat(store.brpop(BRIEFLY, "{p}list")).contains(new Taken<>("{p}list", "e"));
    assertThat(store.blmove(BRIEFLY, "{p}list", "{p}other", LEFT, RIGHT)).contains("b");
    assertThat(store.blmpop(BRIEFLY, RIGHT, 9, "{p}list"))
        .contains(new Popped<>("{p}list", List.of("d", "c")));
    assertThat(store.blpop(Duration.ofNanos(1), "{p}list")).isEmpty();
    assertThat(store.blmove(BRIEFLY, "{p}list", "{p}other", LEFT, RIGHT)).isEmpty();

    IntStream.range(0, 4).forEach(i -> store.zadd("ranks", i, "m" + i));
    assertThat(store.bzpopmin(BRIEFLY, "ranks"))
        .contains(new Taken<>("ranks", new Scored<>("m0", 0)));
    assertThat(store.bzpopmax(BRIEFLY, "ranks"))
        .contains(new Taken<>("ranks", new Scored<>("m3", 3)));
    assertThat(store.bzmpopMax(BRIEFLY, 1, "ranks"))
        .contains(new Popped<>("ranks", List.of(new Scored<>("m2", 2))));
    assertThat(store.bzmpopMin(BRIEFLY, 9, "ranks"))
        .contains(new Popped<>("ranks", List.of(new Scored<>("m1", 1))));
    assertThatThrownBy(() -> store.blpop(Duration.ZERO, "k")).hasMessageContaining("positive");
  }

  @Test
  void aPopInATransactionDoesNotWait() {
    Transaction<String, String> transaction = store.transaction();
    var pop = transaction.queue().blpop(FOR_EVER, "absent");
    assertThat(transaction.exec()).isTrue();
    assertThat(pop.join()).isEmpty();
  }

  @Test
  void moreWaitersThanTheWindowHoldsLetCommandsOnTheirKeyPass() {
    var pops =
        IntStream.range(0, 1000).mapToObj(i -> store.async().blpop(FOR_EVER, "many")).toList();
    awaitWaiters(pops.size());
    List<String> elements = IntStream.range(0, pops.size()).mapToObj(i -> "e" + i).toList();
    store.rpush("many", elements.toArray(String[]::new));
    assertThat(pops.stream().map(pop -> pop.join().orElseThrow().item())).isEqualTo(elements);
  }

  @Test
  void aWaitThatIsEndedTakesNothing() {
    var cancelled = store.async().blpop(FOR_EVER, "ended");
    assertThat(cancelled.cancel(true)).isTrue();

    var late = store.async().blpop(FOR_EVER, "ended").orTimeout(1, MILLISECONDS);
    assertThatThrownBy(late::join).hasCauseInstanceOf(TimeoutException.class);

    FutureTask<?> interrupted = new FutureTask<>(() -> store.blpop(FOR_EVER, "ended"));
    Thread thread = new Thread(interrupted);
    thread.start();
    awaitWaiters(1);
    thread.interrupt();
    assertThatThrownBy(interrupted::get).hasCauseInstanceOf(NotAppliedException.class);

    Redoubt closing = connect(node.grpcAddress());
    var closed = closing.async().blpop(FOR_EVER, "ended");
    awaitWaiters(1);
    closing.close();
    assertThatThrownBy(closed::join).hasCauseInstanceOf(NotAppliedException.class);
    assertThatThrownBy(() -> closing.blpop(FOR_EVER, "ended"))
        .isInstanceOf(NotAppliedException.class);

    store.rpush("ended", "kept");
    assertThat(store.llen("ended")).isOne();
  }

  @Test
  void anElementThatCameFirstIsDelivered() {
    try (Relay proxy = new Relay(node.grpcPort());
        Redoubt racer = connect(proxy.address())) {
      store.rpush("race", "a");
      racer.set("warm", "up");
      proxy.holdRepliesFrom("BLPOP");
      var cancelled = racer.async().blpop(FOR_EVER, "race");
      Poll.until("the pop to be applied", () -> store.llen("race") == 0);
      assertThat(cancelled.completeExceptionally(new TimeoutException())).isFalse();
      proxy.reset();
      assertThat(cancelled.cancel(true)).isFalse();
      assertThat(cancelled.join()).contains(new Taken<>("race", "a"));
    }
  }
}
