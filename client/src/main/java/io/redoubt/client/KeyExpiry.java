package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * When a key expires.
 *
 * @param value empty if the key never expires, or does not exist
 * @param <T> the time left, or the instant
 */
public record KeyExpiry<T>(boolean keyExists, Optional<T> value) {
  private static final long NO_KEY = -2;

  static <T> Function<Reply, KeyExpiry<T>> decoder(LongFunction<T> fromMillis) {
    return reply -> {
      long millis = Decoders.number(reply);
      return new KeyExpiry<>(
          millis != NO_KEY, millis < 0 ? Optional.empty() : Optional.of(fromMillis.apply(millis)));
    };
  }
}
