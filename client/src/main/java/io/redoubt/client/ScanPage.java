package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.function.Function;

/**
 * One step of a scan. It may be empty though more follow.
 *
 * @param cursor where the next step starts
 */
public record ScanPage<T>(String cursor, List<T> items) {
  /** The cursor of the first step. */
  public static final String START = "0";

  public boolean isLast() {
    return cursor.equals(START);
  }

  static <T> Function<Reply, ScanPage<T>> decoder(Function<Reply, List<T>> items) {
    return reply -> {
      List<Reply> parts = Decoders.items(reply);
      return new ScanPage<>(Decoders.text(parts.get(0)), items.apply(parts.get(1)));
    };
  }
}
