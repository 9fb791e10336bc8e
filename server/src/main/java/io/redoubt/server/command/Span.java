package io.redoubt.server.command;

/** Bytes, bits or elements from {@code from} up to, but without, {@code to}. */
public record Span(long from, long to) {
  private static final Span EMPTY = new Span(0, 0);

  /**
   * Between two inclusive indexes, which count from the end if negative. As in Redis, an index
   * before the string's start means its start, even as the last.
   */
  public static Span clamped(long first, long last, long length) {
    long from = Math.max(0, first < 0 ? first + length : first);
    long to = Math.min(length - 1, Math.max(0, last < 0 ? last + length : last)) + 1;
    return from < to ? new Span(from, to) : EMPTY;
  }

  /** As {@link #clamped}, but in a collection a range that ends before the start is empty. */
  public static Span ofElements(long first, long last, int size) {
    return last < -size ? EMPTY : clamped(first, last, size);
  }

  /** Whether both indexes count from the end and are out of order, which clamping could hide. */
  public static boolean isReversed(long first, long last) {
    return first < 0 && first > last;
  }

  public long length() {
    return to - from;
  }
}
