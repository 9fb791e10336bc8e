package io.redoubt.client;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The order of a SORT, such as {@code SortOptions.descending().by("age:*").limit(0, 10)}. Instances
 * never change.
 */
public final class SortOptions {
  private final List<Object> arguments;

  private SortOptions(List<Object> arguments) {
    this.arguments = arguments;
  }

  /** Lowest first. */
  public static SortOptions ascending() {
    return new SortOptions(List.of());
  }

  /** DESC: highest first. */
  public static SortOptions descending() {
    return ascending().plus("DESC");
  }

  /**
   * BY with a pattern that names nothing: keeps the order of a list or a sorted set, or reverses it
   * if descending.
   */
  public SortOptions unsorted() {
    return by("nosort");
  }

  /** ALPHA: compares strings rather than numbers. */
  public SortOptions alpha() {
    return plus("ALPHA");
  }

  /** BY: compares the values that a pattern names; see {@link SortCommands}. */
  public SortOptions by(String pattern) {
    return plus("BY", pattern);
  }

  /** BY, for keys that are not text. */
  public SortOptions by(byte[] pattern) {
    return plus("BY", pattern.clone());
  }

  /**
   * LIMIT: skips {@code offset} elements and takes {@code count}, or the rest if that is negative.
   */
  public SortOptions limit(long offset, long count) {
    return plus("LIMIT", offset, count);
  }

  <K, V> Draft<K, V> appendTo(Draft<K, V> draft) {
    return draft.raws(arguments);
  }

  private SortOptions plus(Object... more) {
    return new SortOptions(Stream.concat(arguments.stream(), Arrays.stream(more)).toList());
  }
}
