package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a pop from one of several keys removed.
 *
 * @param key the key that it chose
 * @param items at least one, in the order of their removal
 */
public record Popped<K, T>(K key, List<T> items) {
  static <K, T> Function<Reply, Optional<Popped<K, T>>> decoder(
      Function<Reply, K> key, Function<Reply, T> item) {
    return Decoders.optional(
        reply -> {
          List<Reply> parts = Decoders.items(reply);
          return new Popped<>(key.apply(parts.get(0)), Decoders.list(item).apply(parts.get(1)));
        });
  }
}
