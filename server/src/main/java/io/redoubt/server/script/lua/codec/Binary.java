package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.TextBuffer;

/** Whole numbers as bytes in a string. */
final class Binary {
  private Binary() {}

  /** Bytes beyond the eighth are zero. */
  static void write(TextBuffer out, long value, int size, boolean bigEndian) {
    for (int i = 0; i < size; i++) {
      int place = bigEndian ? size - 1 - i : i;
      out.add(place < Long.BYTES ? (int) (value >>> (8 * place)) : 0);
    }
  }

  /** Keeps the lowest eight bytes. */
  static long read(String data, int offset, int size, boolean bigEndian) {
    long value = 0;
    for (int i = 0; i < size; i++) {
      value = (value << 8) | data.charAt(offset + (bigEndian ? i : size - 1 - i));
    }
    return value;
  }

  static long extendSign(long value, int size) {
    int spare = Long.SIZE - 8 * Math.min(size, Long.BYTES);
    return value << spare >> spare;
  }
}
