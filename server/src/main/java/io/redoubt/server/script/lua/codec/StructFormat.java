package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;

/** Walks the fields of a {@code struct} format. Native sizes and order are those of x86-64. */
final class StructFormat {
  private static final int MAX_INTEGER_BYTES = 32;
  private static final int NATIVE_ALIGNMENT = 8;
  private static final int OPTION_STEPS = 4;

  private final Arguments in;
  private final String format;
  private int at;
  private int alignment = 1;
  boolean bigEndian;

  // The current field.
  char option;
  int size;

  StructFormat(Arguments in) {
    this.in = in;
    format = in.string(1);
    in.budget().spend((long) OPTION_STEPS * format.length());
  }

  /** Moves to the next field. False at the end. */
  boolean next() {
    while (at < format.length() && format.charAt(at) != 0) {
      option = format.charAt(at++);
      size = sizeOfOption();
      if (size >= 0) {
        return true;
      }
      applySetting();
    }
    return false;
  }

  /** The bytes to skip before the current field, if it would start at {@code offset}. */
  int padding(long offset) {
    int unit = option == 'c' ? 0 : Math.min(size, alignment);
    return unit == 0 ? 0 : (unit - (int) (offset & (unit - 1))) & (unit - 1);
  }

  /** Zero if it depends on the data, and -1 if the option is no field. */
  private int sizeOfOption() {
    return switch (option) {
      case 'b', 'B', 'x' -> 1;
      case 'h', 'H' -> 2;
      case 'f' -> 4;
      case 'l', 'L', 'T', 'd' -> 8;
      case 'i', 'I' -> integerSize();
      case 'c' -> number(1);
      case 's' -> 0;
      default -> -1;
    };
  }

  private int integerSize() {
    int bytes = number(Integer.BYTES);
    if (bytes > MAX_INTEGER_BYTES) {
      throw in.error("integral size " + bytes + " is larger than limit of " + MAX_INTEGER_BYTES);
    }
    return bytes;
  }

  private void applySetting() {
    switch (option) {
      case ' ' -> {}
      case '>', '<' -> bigEndian = option == '>';
      case '!' -> {
        alignment = number(NATIVE_ALIGNMENT);
        if (Integer.bitCount(alignment) != 1) {
          throw in.error("alignment " + alignment + " is not a power of 2");
        }
      }
      default -> throw in.bad(1, "invalid format option '" + option + "'");
    }
  }

  private int number(int ifAbsent) {
    int start = at;
    long value = 0;
    while (at < format.length() && format.charAt(at) >= '0' && format.charAt(at) <= '9') {
      value = 10 * value + format.charAt(at++) - '0';
      if (value > Integer.MAX_VALUE) {
        throw in.error("integral size overflow");
      }
    }
    return at == start ? ifAbsent : (int) value;
  }
}
