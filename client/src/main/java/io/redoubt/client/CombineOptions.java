package io.redoubt.client;

import java.util.Arrays;
import java.util.List;

/** How a union or an intersection of sorted sets scores its members. Instances never change. */
public final class CombineOptions {
  final List<String> words;

  private CombineOptions(List<String> words) {
    this.words = words;
  }

  /** The sum of a member's scores. */
  public static CombineOptions sum() {
    return new CombineOptions(List.of());
  }

  /** AGGREGATE MIN: the lowest of them. */
  public static CombineOptions min() {
    return new CombineOptions(List.of("AGGREGATE", "MIN"));
  }

  /** AGGREGATE MAX: the highest of them. */
  public static CombineOptions max() {
    return new CombineOptions(List.of("AGGREGATE", "MAX"));
  }

  /** WEIGHTS: first multiplies each set's scores by its factor. Give one for each key. */
  public CombineOptions weights(double... factors) {
    return new CombineOptions(
        Words.plus(
            Words.plus(words, "WEIGHTS"), Arrays.stream(factors).mapToObj(Words::real).toArray()));
  }
}
