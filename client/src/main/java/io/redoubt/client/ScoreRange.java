package io.redoubt.client;

/**
 * A range of scores, such as {@code ScoreRange.between(0, 10).excludingMax()}. Both ends are
 * included unless it says otherwise. Instances never change.
 */
public final class ScoreRange {
  private final Bound min;
  private final Bound max;

  private ScoreRange(Bound min, Bound max) {
    this.min = min;
    this.max = max;
  }

  public static ScoreRange all() {
    return atLeast(Double.NEGATIVE_INFINITY);
  }

  public static ScoreRange between(double min, double max) {
    return new ScoreRange(new Bound(min, true), new Bound(max, true));
  }

  public static ScoreRange atLeast(double min) {
    return between(min, Double.POSITIVE_INFINITY);
  }

  public static ScoreRange atMost(double max) {
    return between(Double.NEGATIVE_INFINITY, max);
  }

  public ScoreRange excludingMin() {
    return new ScoreRange(new Bound(min.score, false), max);
  }

  public ScoreRange excludingMax() {
    return new ScoreRange(min, new Bound(max.score, false));
  }

  <K, V> Draft<K, V> appendTo(Draft<K, V> draft) {
    return draft.word(min.word()).word(max.word());
  }

  <K, V> Draft<K, V> appendReversedTo(Draft<K, V> draft) {
    return new ScoreRange(max, min).appendTo(draft);
  }

  private record Bound(double score, boolean included) {
    String word() {
      return (included ? "" : "(") + Words.real(score);
    }
  }
}
