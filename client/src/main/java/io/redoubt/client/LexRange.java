package io.redoubt.client;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A range of members in the order of their bytes, for a sorted set whose scores are all the same.
 * Both ends are included unless it says otherwise. Instances never change.
 */
public final class LexRange<V> {
  private final Bound<V> min;
  private final Bound<V> max;

  private LexRange(Bound<V> min, Bound<V> max) {
    this.min = min;
    this.max = max;
  }

  public static <V> LexRange<V> all() {
    return new LexRange<>(Bound.endless('-'), Bound.endless('+'));
  }

  public static <V> LexRange<V> between(V min, V max) {
    return new LexRange<>(Bound.including(min), Bound.including(max));
  }

  public static <V> LexRange<V> atLeast(V min) {
    return new LexRange<>(Bound.including(min), Bound.endless('+'));
  }

  public static <V> LexRange<V> atMost(V max) {
    return new LexRange<>(Bound.endless('-'), Bound.including(max));
  }

  public LexRange<V> excludingMin() {
    return new LexRange<>(min.excluded(), max);
  }

  public LexRange<V> excludingMax() {
    return new LexRange<>(min, max.excluded());
  }

  <K> Draft<K, V> appendTo(Draft<K, V> draft) {
    return max.appendTo(min.appendTo(draft));
  }

  <K> Draft<K, V> appendReversedTo(Draft<K, V> draft) {
    return new LexRange<>(max, min).appendTo(draft);
  }

  /** An end as Redis writes it: a mark, and then a member unless the range is open on that side. */
  private record Bound<V>(char mark, @Nullable V member) {
    static <V> Bound<V> endless(char sign) {
      return new Bound<>(sign, null);
    }

    static <V> Bound<V> including(V member) {
      return new Bound<>('[', requireNonNull(member, "an end of the range is null"));
    }

    Bound<V> excluded() {
      return member == null ? this : new Bound<>('(', member);
    }

    <K> Draft<K, V> appendTo(Draft<K, V> draft) {
      return member == null ? draft.word(String.valueOf(mark)) : draft.marked(mark, member);
    }
  }
}
