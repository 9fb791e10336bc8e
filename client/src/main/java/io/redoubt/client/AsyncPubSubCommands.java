package io.redoubt.client;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;

/**
 * The asynchronous form of {@link PubSubCommands}, which documents each method. Messages to one
 * channel go out in the order of the calls.
 */
public sealed interface AsyncPubSubCommands<K, V> permits AsyncCommands {
  default CompletableFuture<Long> publish(K channel, V message) {
    return send("PUBLISH", channel, message);
  }

  default CompletableFuture<Long> spublish(K channel, V message) {
    return send("SPUBLISH", channel, message);
  }

  private CompletableFuture<Long> send(String name, K channel, V message) {
    return ((AsyncCommands<K, V>) this)
        .sender
        .write(name)
        .pattern(requireNonNull(channel, "a channel is null"))
        .value(message)
        .send(Decoders::number);
  }
}
