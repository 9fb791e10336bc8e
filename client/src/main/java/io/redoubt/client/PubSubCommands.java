package io.redoubt.client;

import static io.redoubt.client.Commands.await;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.redoubt.proto.v1.SubscribeRequest;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Publish and subscribe. Channels are written like keys, and messages like values. A message is not
 * stored: it reaches those who are subscribed at that moment, at most once.
 */
public sealed interface PubSubCommands<K, V> permits Commands {
  /** Returns how many subscriptions on all nodes got the message. */
  default long publish(K channel, V message) {
    return await(awaitable().publish(channel, message));
  }

  /** The same for a shard channel, which only {@link #ssubscribe} hears. */
  default long spublish(K channel, V message) {
    return await(awaitable().spublish(channel, message));
  }

  /**
   * Returns once the subscription is in force, so that whatever is published afterwards reaches it.
   * A client may have 128 subscriptions open, each with many channels.
   */
  @SuppressWarnings("unchecked") // The array is only read.
  default Subscription subscribe(MessageListener<K, V> listener, K... channels) {
    return open(listener, channels, SubscribeRequest.Builder::addAllChannels);
  }

  /** The same for all channels that match a pattern, such as {@code news.*}. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Subscription psubscribe(MessageListener<K, V> listener, K... patterns) {
    return open(listener, patterns, SubscribeRequest.Builder::addAllPatterns);
  }

  /** The same for shard channels. */
  @SuppressWarnings("unchecked") // The array is only read.
  default Subscription ssubscribe(MessageListener<K, V> listener, K... channels) {
    return open(listener, channels, SubscribeRequest.Builder::addAllShardChannels);
  }

  private Subscription open(
      MessageListener<K, V> listener,
      K[] names,
      BiFunction<SubscribeRequest.Builder, List<ByteString>, SubscribeRequest.Builder> add) {
    Sender<K, V> sender = ((Commands<K, V>) this).awaitable.sender;
    List<ByteString> encoded =
        Arrays.stream(names)
            .map(name -> sender.keys.encode(requireNonNull(name, "a channel is null")))
            .map(ByteString::copyFrom)
            .toList();
    return new Subscription(sender, add.apply(SubscribeRequest.newBuilder(), encoded), listener);
  }

  private AsyncPubSubCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
