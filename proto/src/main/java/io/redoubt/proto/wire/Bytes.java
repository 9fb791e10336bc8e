package io.redoubt.proto.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run of bytes that nobody changes, compared by content.
 *
 * <p>It is a view, and keeps its whole array alive: copy it before storing it for long.
 */
public final class Bytes implements Comparable<Bytes> {
  public static final Bytes EMPTY = wrap(new byte[0]);

  private final byte[] array;
  private final int offset;
  private final int length;

  private Bytes(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
  }

  /** A view of the array, which the caller must not change afterwards. */
  public static Bytes wrap(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  public static Bytes wrap(byte[] array, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, array.length);
    return new Bytes(array, offset, length);
  }

  public static Bytes utf8(String text) {
    return wrap(text.getBytes(UTF_8));
  }

  public static Bytes decimal(long number) {
    return wrap(Long.toString(number).getBytes(ISO_8859_1));
  }

  public static Bytes join(List<Bytes> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    Packer joined = new Packer(Math.toIntExact(pieces.stream().mapToLong(Bytes::length).sum()));
    pieces.forEach(joined::raw);
    return joined.toBytes();
  }

  /** The backing array, for bulk reads from {@link #offset}. */
  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public boolean isEmpty() {
    return length == 0;
  }

  public byte at(int index) {
    return array[offset + Objects.checkIndex(index, length)];
  }

  /** A view from {@code from} up to, but without, {@code to}. */
  public Bytes slice(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    return new Bytes(array, offset + from, to - from);
  }

  public void copyTo(byte[] target, int targetOffset) {
    System.arraycopy(array, offset, target, targetOffset, length);
  }

  public byte[] toArray() {
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  /** The same bytes in an array of their own. */
  public Bytes copy() {
    return wrap(toArray());
  }

  /** Whether these bytes spell an ASCII word, in any letter case. */
  public boolean is(String word) {
    if (word.length() != length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      if (lowerCase(array[offset + i]) != lowerCase(word.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  /** Folds ASCII letters only, as Redis does. */
  public static int lowerCase(int character) {
    return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
  }

  /** One character for each byte, which is how replies carry text that a client sent. */
  public String latin1() {
    return new String(array, offset, length, ISO_8859_1);
  }

  /** The bytes read as UTF-8. */
  @Override
  public String toString() {
    return new String(array, offset, length, UTF_8);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that
        && Arrays.equals(
            array, offset, offset + length, that.array, that.offset, that.offset + that.length);
  }

  @Override
  public int hashCode() {
    int hash = 1;
    for (int i = offset; i < offset + length; i++) {
      hash = 31 * hash + array[i];
    }
    return hash;
  }
}
