package io.redoubt.client;

import java.util.List;

/** Where LPOS looks. Instances never change. */
public final class LposOptions {
  final List<String> words;

  private LposOptions(List<String> words) {
    this.words = words;
  }

  /** Searches the whole list from the left. */
  public static LposOptions defaults() {
    return new LposOptions(List.of());
  }

  /** RANK: starts at this match, where 1 is the first. A negative rank searches from the right. */
  public LposOptions rank(long rank) {
    return new LposOptions(Words.plus(words, "RANK", rank));
  }

  /** MAXLEN: looks at no more than so many elements, or at all if that is 0. */
  public LposOptions maxLength(long elements) {
    return new LposOptions(Words.plus(words, "MAXLEN", elements));
  }
}
