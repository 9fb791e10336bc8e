package io.redoubt.client;

import io.redoubt.client.internal.stream.Feed;
import io.redoubt.proto.v1.SubscribeRequest;
import io.redoubt.proto.v1.SubscribeResponse;
import java.util.Optional;

/** Receives messages until it or its client is closed. If its node fails, it moves to another. */
public final class Subscription implements AutoCloseable {
  private final Feed feed;

  <K, V> Subscription(
      Sender<K, V> sender, SubscribeRequest.Builder names, MessageListener<K, V> listener) {
    feed =
        sender.dispatcher.subscribe(
            names.build(), message -> listener.onMessage(decode(sender, message)), listener::onGap);
  }

  /** Any thread may call it, the listener's too. It does not wait for a call that has begun. */
  @Override
  public void close() {
    feed.close();
  }

  private static <K, V> Message<K, V> decode(
      Sender<K, V> sender, SubscribeResponse.Message message) {
    return new Message<>(
        sender.keys.decode(message.getChannel().toByteArray()),
        sender.values.decode(message.getPayload().toByteArray()),
        message.hasPattern()
            ? Optional.of(sender.keys.decode(message.getPattern().toByteArray()))
            : Optional.empty());
  }
}
