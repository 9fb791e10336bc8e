package io.redoubt.server.command.bitmap;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.Span;
import io.redoubt.server.value.StringValue;
import java.nio.ByteBuffer;

/** Reads a string as big-endian 64-bit words, a slice at a time, so that it is never held whole. */
final class Words {
  static final int SLICE_BYTES = 16 << 10;

  private Words() {}

  /** The words of one slice, which stops at byte {@code end}. The last is padded with zeros. */
  static long[] slice(StringValue string, int start, int end) {
    Bytes bytes = string.slice(start, start + Math.min(SLICE_BYTES, end - start));
    long[] words = new long[(bytes.length() + Long.BYTES - 1) / Long.BYTES];
    int whole = bytes.length() / Long.BYTES;
    ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length())
        .asLongBuffer()
        .get(words, 0, whole);
    for (int i = whole * Long.BYTES; i < bytes.length(); i++) {
      words[whole] |= (bytes.at(i) & 0xffL) << (Long.SIZE - Byte.SIZE * (1 + i % Long.BYTES));
    }
    return words;
  }

  static long countOnes(StringValue string, Span bits) {
    long count = 0;
    for (int start = startByte(bits); start < endByte(bits); start += SLICE_BYTES) {
      for (long word : marks(string, bits, start, true)) {
        count += Long.bitCount(word);
      }
    }
    return count;
  }

  /** The offset of the first bit in the span that is {@code wanted}, or -1. */
  static long find(StringValue string, Span bits, boolean wanted) {
    for (int start = startByte(bits); start < endByte(bits); start += SLICE_BYTES) {
      long[] words = marks(string, bits, start, wanted);
      for (int i = 0; i < words.length; i++) {
        if (words[i] != 0) {
          long wordStart = start + (long) i * Long.BYTES;
          return wordStart * Byte.SIZE + Long.numberOfLeadingZeros(words[i]);
        }
      }
    }
    return -1;
  }

  static void invert(long[] words) {
    for (int i = 0; i < words.length; i++) {
      words[i] = ~words[i];
    }
  }

  /** A slice with a one for each bit that is {@code wanted} and lies in the span. */
  private static long[] marks(StringValue string, Span bits, int start, boolean wanted) {
    long[] words = slice(string, start, endByte(bits));
    if (!wanted) {
      invert(words);
    }
    long first = (long) start * Byte.SIZE;
    long end = first + (long) words.length * Long.SIZE;
    words[0] &= -1L >>> Math.max(0, bits.from() - first);
    words[words.length - 1] &= -1L << Math.max(0, end - bits.to());
    return words;
  }

  private static int startByte(Span bits) {
    return (int) (bits.from() / Byte.SIZE);
  }

  private static int endByte(Span bits) {
    return (int) ((bits.to() + Byte.SIZE - 1) / Byte.SIZE);
  }
}
