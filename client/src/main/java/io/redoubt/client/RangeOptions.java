package io.redoubt.client;

import java.util.List;

/**
 * The direction in which a range of a sorted set is read, and how much of it. Instances never
 * change.
 */
public final class RangeOptions {
  private final boolean descending;
  private final List<String> limit;

  private RangeOptions(boolean descending, List<String> limit) {
    this.descending = descending;
    this.limit = limit;
  }

  /** Lowest first. */
  public static RangeOptions ascending() {
    return new RangeOptions(false, List.of());
  }

  /** REV: highest first. The range is still given from its minimum to its maximum. */
  public static RangeOptions descending() {
    return new RangeOptions(true, List.of());
  }

  /**
   * LIMIT: skips {@code offset} members and takes {@code count}, or the rest if that is negative.
   */
  public RangeOptions limit(long offset, long count) {
    return new RangeOptions(descending, Words.plus(List.of(), "LIMIT", offset, count));
  }

  <K, V> Draft<K, V> select(Draft<K, V> draft, ScoreRange scores) {
    return finish(descending ? scores.appendReversedTo(draft) : scores.appendTo(draft), "BYSCORE");
  }

  <K, V> Draft<K, V> select(Draft<K, V> draft, LexRange<V> members) {
    return finish(descending ? members.appendReversedTo(draft) : members.appendTo(draft), "BYLEX");
  }

  private <K, V> Draft<K, V> finish(Draft<K, V> draft, String kind) {
    draft.word(kind).words(limit);
    return descending ? draft.word("REV") : draft;
  }
}
