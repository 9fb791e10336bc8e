package io.redoubt.server.command.bitmap;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Limits;
import io.redoubt.server.command.Parse;
import io.redoubt.server.value.StringValue;

/** An integer of {@code width} bits at a bit offset of a string, the most significant first. */
record Field(long offset, int width, boolean signed) {
  private static final String BAD_OFFSET = "ERR bit offset is not an integer or out of range";
  private static final String BAD_TYPE =
      "ERR Invalid bitfield type. Use something like i16 u8."
          + " Note that u64 is not supported but i64 is.";

  static Field parseBit(Bytes offset, Limits limits) {
    return new Field(parseOffset(offset, 1, limits), 1, false);
  }

  /** From a type such as {@code i16}, and an offset in bits or, after {@code #}, in fields. */
  static Field parse(Bytes type, Bytes offset, Limits limits) {
    boolean signed = startsWith(type, 'i');
    if (!signed && !startsWith(type, 'u')) {
      throw new CommandException(BAD_TYPE);
    }
    int width = (int) Parse.integerIn(rest(type), 1, signed ? Long.SIZE : Long.SIZE - 1, BAD_TYPE);
    long bits =
        startsWith(offset, '#')
            ? parseOffset(rest(offset), width, limits)
            : parseOffset(offset, 1, limits);
    return new Field(bits, width, signed);
  }

  long max() {
    return (1L << (signed ? width - 1 : width)) - 1;
  }

  long min() {
    return signed ? ~max() : 0;
  }

  /** The number that the low bits of {@code value} make. */
  long wrap(long value) {
    int unused = Long.SIZE - width;
    return signed ? (value << unused) >> unused : value & max();
  }

  /** The length of the shortest string that holds the field. */
  int endByte() {
    return (int) ((offset + width + Byte.SIZE - 1) / Byte.SIZE);
  }

  /** Bits past the end of the string read as zero. */
  long read(StringValue string) {
    byte[] bytes = window(string);
    long value = 0;
    for (int bit = firstBit(); bit < firstBit() + width; bit++) {
      value = (value << 1) | ((bytes[bit / Byte.SIZE] & mask(bit)) == 0 ? 0 : 1);
    }
    return wrap(value);
  }

  /** Returns the string to keep, as {@link StringValue#write} does. */
  StringValue write(StringValue string, long value) {
    byte[] bytes = window(string);
    long rest = value;
    for (int bit = firstBit() + width - 1; bit >= firstBit(); bit--, rest >>= 1) {
      int cleared = bytes[bit / Byte.SIZE] & ~mask(bit);
      bytes[bit / Byte.SIZE] = (byte) ((rest & 1) == 0 ? cleared : cleared | mask(bit));
    }
    return string.write(startByte(), Bytes.wrap(bytes));
  }

  /** A copy of the bytes that the field touches. */
  private byte[] window(StringValue string) {
    byte[] bytes = new byte[endByte() - startByte()];
    int length = string.length();
    if (startByte() < length) {
      string.slice(startByte(), Math.min(endByte(), length)).copyTo(bytes, 0);
    }
    return bytes;
  }

  private int startByte() {
    return (int) (offset / Byte.SIZE);
  }

  private int firstBit() {
    return (int) (offset % Byte.SIZE);
  }

  private static int mask(int bit) {
    return 0x80 >> (bit % Byte.SIZE);
  }

  private static long parseOffset(Bytes text, int stride, Limits limits) {
    long lastBit = (long) limits.maxStringBytes() * Byte.SIZE - 1;
    return Parse.integerIn(text, 0, lastBit / stride, BAD_OFFSET) * stride;
  }

  private static boolean startsWith(Bytes text, char first) {
    return !text.isEmpty() && text.at(0) == first;
  }

  private static Bytes rest(Bytes text) {
    return text.slice(1, text.length());
  }
}
