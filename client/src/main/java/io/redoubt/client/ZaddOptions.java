package io.redoubt.client;

import java.util.List;

/**
 * The conditions of a ZADD, such as {@code ZaddOptions.always().ifGreater()}. Instances never
 * change.
 */
public final class ZaddOptions {
  final List<String> words;

  private ZaddOptions(List<String> words) {
    this.words = words;
  }

  /** Adds new members and changes existing ones, as a plain ZADD does. */
  public static ZaddOptions always() {
    return new ZaddOptions(List.of());
  }

  /** NX: only adds new members. With a comparison of scores it is refused. */
  public static ZaddOptions ifAbsent() {
    return new ZaddOptions(List.of("NX"));
  }

  /** XX: only changes existing members. */
  public static ZaddOptions ifPresent() {
    return new ZaddOptions(List.of("XX"));
  }

  /** GT: an existing member's score may only rise. */
  public ZaddOptions ifGreater() {
    return new ZaddOptions(Words.plus(words, "GT"));
  }

  /** LT: an existing member's score may only fall. */
  public ZaddOptions ifLess() {
    return new ZaddOptions(Words.plus(words, "LT"));
  }

  /** CH: the result also counts members whose scores changed. */
  public ZaddOptions countChanged() {
    return new ZaddOptions(Words.plus(words, "CH"));
  }
}
