package io.redoubt.server.pubsub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.channel.Message;
import io.redoubt.server.pubsub.v1.Parcel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SubscriptionsTest {
  private final Subscriptions all = new Subscriptions(64 << 20);

  static Message message(String channel, String payload) {
    return new Message(Bytes.utf8(channel), Bytes.utf8(payload), false);
  }

  static Subscriber subscribe(Subscriptions all, Kind kind, String... names) {
    Subscriber subscriber = new Subscriber(all);
    subscriber.subscribe(kind, Arrays.stream(names).map(Bytes::utf8).toList(), name -> {});
    return subscriber;
  }

  static List<String> take(Subscriber subscriber) {
    return subscriber.take(Long.MAX_VALUE).stream()
        .map(delivery -> delivery.message().payload().latin1())
        .toList();
  }

  @Test
  void nothingComesAfterUnsubscribingAndNothingIsLeftBehind() {
    Subscriber subscriber = subscribe(all, Kind.CHANNEL, "a", "b");
    List.of("a", "b").forEach(channel -> all.deliver(message(channel, channel)));
    subscriber.unsubscribe(Kind.CHANNEL, Bytes.utf8("a"));
    assertThat(take(subscriber)).containsExactly("b");

    assertThat(all.deliver(message("b", "unread"))).isEqualTo(1);
    subscriber.reset();
    assertThat(all.names(Kind.CHANNEL)).isEmpty();
    assertThat(all.queuedBytes).hasValue(0);
  }

  @Test
  void onlyTheSubscriberThatFallsBehindIsCutOff() {
    Subscriber slow = subscribe(all, Kind.CHANNEL, "a");
    Subscriber quick = subscribe(all, Kind.CHANNEL, "a");
    Message megabyte = message("a", "x".repeat(1 << 20));
    for (int i = 0; i < 40; i++) {
      assertThat(all.deliver(megabyte)).isEqualTo(i < 32 ? 2 : 1);
      assertThat(quick.take(0)).hasSize(1);
    }
    assertThat(slow.cutOffFor()).isEqualTo(Subscriber.TOO_SLOW);
    assertThat(all.queuedBytes).hasValue(0);
  }

  @Test
  void slowSubscribersTogetherStayWithinTheNodesShare() {
    String[] channels = numbers(10);
    Arrays.stream(channels).forEach(channel -> subscribe(all, Kind.CHANNEL, channel));
    Bytes megabyte = Bytes.wrap(new byte[1 << 20]);
    for (int i = 0; i < 300; i++) {
      all.deliver(new Message(Bytes.utf8(channels[i % 10]), megabyte, false));
      assertThat(all.queuedBytes).hasValueLessThan(66 << 20);
    }
  }

  @Test
  void aPatternThatTakesTooLongIsCutOff() {
    Subscriber costly = subscribe(all, Kind.PATTERN, "*" + "a".repeat(200) + "b");
    Subscriber cheap = subscribe(all, Kind.PATTERN, "*a");
    assertThat(all.deliver(message("a".repeat(Message.MAX_NAME_BYTES), "long"))).isEqualTo(1);
    assertThat(costly.cutOffFor()).contains("pattern");
    assertThat(take(cheap)).containsExactly("long");
  }

  @Test
  void aRequestBeyondALimitSubscribesToNothing() {
    assertThatThrownBy(() -> subscribe(all, Kind.PATTERN, numbers(Subscriptions.MAX_PATTERNS + 1)))
        .hasMessageContaining("different patterns");
    assertThatThrownBy(
            () -> subscribe(all, Kind.CHANNEL, numbers(Subscriber.MAX_SUBSCRIPTIONS + 1)))
        .hasMessageContaining("a client may have");
    assertThatThrownBy(
            () -> subscribe(all, Kind.CHANNEL, "a", "x".repeat(Message.MAX_NAME_BYTES + 1)))
        .hasMessageContaining("may have 65536 bytes");
    assertThat(Kind.values()).allSatisfy(kind -> assertThat(all.names(kind)).isEmpty());

    Subscriptions small = new Subscriptions(1000);
    Subscriber first = subscribe(small, Kind.CHANNEL, "a", "b");
    assertThatThrownBy(() -> subscribe(small, Kind.CHANNEL, "c", "d"))
        .hasMessageStartingWith("OOM");
    first.reset();
    assertThat(subscribe(small, Kind.CHANNEL, "c", "d").count(Kind.CHANNEL)).isEqualTo(2);
  }

  @Test
  void aDeposedLeadersMessageDoesNotFollowItsSuccessors() {
    Subscriber subscriber = subscribe(all, Kind.CHANNEL, "a");
    Arrivals arrivals = new Arrivals(all);
    arrivals.deliver(new Post(message("a", "new leader"), 0, 3));
    arrivals.deliver(new Post(message("a", "old leader"), 0, 2));
    arrivals.deliver(new Post(message("a", "other group"), 1, 2));
    arrivals.deliver(new Post(message("a", "plain"), 0, 0));
    assertThat(take(subscriber)).containsExactly("new leader", "other group", "plain");
  }

  @Test
  void aBrokenStreamsParcelDoesNotFollowANewerOne() {
    Subscriber subscriber = subscribe(all, Kind.CHANNEL, "a");
    Arrivals arrivals = new Arrivals(all);
    arrivals.unpack(parcel(7, 5, "newer"));
    arrivals.unpack(parcel(7, 4, "older"));
    arrivals.unpack(parcel(8, 1, "after a restart"));
    assertThat(take(subscriber)).containsExactly("newer", "after a restart");
  }

  private static Parcel parcel(long run, long number, String payload) {
    return Parcel.newBuilder()
        .setSender("n1")
        .setRun(run)
        .setNumber(number)
        .addEnvelopes(new Post(message("a", payload), 0, 0).toEnvelope())
        .build();
  }

  private static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
  }
}
