package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.OptionalLong;

/** Integers as Redis spells them. */
public final class Decimals {
  /** The length of {@link Long#MIN_VALUE}. */
  public static final int MAX_LONG_LENGTH = 20;

  private Decimals() {}

  /** Accepts only the one canonical spelling: no plus sign, spaces, leading zeros or "-0". */
  public static OptionalLong parseLong(Bytes text) {
    int length = text.length();
    if (length == 0 || length > MAX_LONG_LENGTH) {
      return OptionalLong.empty();
    }
    boolean negative = text.at(0) == '-';
    int first = negative ? 1 : 0;
    if (first == length || (text.at(first) == '0' && length > 1)) {
      return OptionalLong.empty();
    }
    // Gathered as a negative number, which has room for Long.MIN_VALUE.
    long value = 0;
    for (int i = first; i < length; i++) {
      int digit = text.at(i) - '0';
      if (digit < 0 || digit > 9 || value < Long.MIN_VALUE / 10) {
        return OptionalLong.empty();
      }
      value *= 10;
      if (value < Long.MIN_VALUE + digit) {
        return OptionalLong.empty();
      }
      value -= digit;
    }
    if (negative) {
      return OptionalLong.of(value);
    }
    return value == Long.MIN_VALUE ? OptionalLong.empty() : OptionalLong.of(-value);
  }
}
