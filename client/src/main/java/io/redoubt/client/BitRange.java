package io.redoubt.client;

import java.util.List;

/** A part of a bitmap. Both ends are included, and a negative one counts from the end. */
public final class BitRange {
  final List<String> words;

  private BitRange(long first, long last, String unit) {
    this.words = Words.plus(List.of(), first, last, unit);
  }

  public static BitRange bytes(long first, long last) {
    return new BitRange(first, last, "BYTE");
  }

  public static BitRange bits(long first, long last) {
    return new BitRange(first, last, "BIT");
  }
}
