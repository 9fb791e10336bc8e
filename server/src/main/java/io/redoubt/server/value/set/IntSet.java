package io.redoubt.server.value.set;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.Decimals;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.PackedValue;
import io.redoubt.server.value.ValueCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * A small set of integers. One byte gives their width, which is 2, 4 or 8 bytes and never shrinks.
 * They follow in ascending order, each with its most significant byte first.
 */
record IntSet(Bytes bytes) implements SetValue, PackedValue {
  static final IntSet EMPTY = of(List.of());
  static final int MAX_MEMBERS = (EncodingLimits.MAX_PACKED_BYTES - 1) / Long.BYTES;

  /** The numbers are distinct, and in any order. */
  static IntSet of(List<Long> numbers) {
    long[] sorted = numbers.stream().mapToLong(Long::longValue).sorted().toArray();
    int width = numbers.stream().mapToInt(IntSet::widthOf).max().orElse(Short.BYTES);
    byte[] array = allocate(width, sorted.length);
    for (int i = 0; i < sorted.length; i++) {
      write(array, i, sorted[i]);
    }
    return new IntSet(Bytes.wrap(array));
  }

  @Override
  public boolean contains(Bytes member) {
    return indexOf(member) >= 0;
  }

  @Override
  public SetValue add(Bytes member, Encodings encodings) {
    OptionalLong number = Decimals.parseLong(member);
    if (number.isEmpty()) {
      return asStrings(encodings).add(member, encodings);
    }
    int index = search(number.getAsLong());
    if (index >= 0) {
      return this;
    }
    return widenedTo(widthOf(number.getAsLong()))
        .inserting(~index, number.getAsLong())
        .expecting(size() + 1, encodings);
  }

  @Override
  public SetValue remove(Bytes member) {
    int index = indexOf(member);
    if (index < 0) {
      return this;
    }
    return new IntSet(
        Bytes.join(
            List.of(
                bytes.slice(0, offsetOf(index)),
                bytes.slice(offsetOf(index + 1), bytes.length()))));
  }

  @Override
  public SetValue expecting(int members, Encodings encodings) {
    return members > Math.min(encodings.limits().intsetEntries(), MAX_MEMBERS)
        ? TableSet.copyOf(this, encodings)
        : this;
  }

  @Override
  public void forEach(Consumer<Bytes> visitor) {
    for (int i = 0, size = size(); i < size; i++) {
      visitor.accept(Bytes.decimal(get(i)));
    }
  }

  @Override
  public Bytes random(RandomGenerator random) {
    return Bytes.decimal(get(random.nextInt(size())));
  }

  @Override
  public int size() {
    return (bytes.length() - 1) / width();
  }

  @Override
  public String encoding() {
    return "intset";
  }

  @Override
  public int tag() {
    return ValueCodec.INT_SET;
  }

  /** The same members, in an encoding that takes any string. */
  private SetValue asStrings(Encodings encodings) {
    List<Bytes> members = new ArrayList<>();
    forEach(members::add);
    return members.stream().allMatch(member -> member.length() <= encodings.limits().setValue())
        ? new PackedSet(Listpack.of(members))
        : TableSet.copyOf(this, encodings);
  }

  private IntSet widenedTo(int width) {
    if (width <= width()) {
      return this;
    }
    byte[] array = allocate(width, size());
    for (int i = 0; i < size(); i++) {
      write(array, i, get(i));
    }
    return new IntSet(Bytes.wrap(array));
  }

  private IntSet inserting(int index, long number) {
    byte[] array = allocate(width(), size() + 1);
    bytes.slice(0, offsetOf(index)).copyTo(array, 0);
    write(array, index, number);
    bytes.slice(offsetOf(index), bytes.length()).copyTo(array, offsetOf(index + 1));
    return new IntSet(Bytes.wrap(array));
  }

  /** Negative if the member is absent. */
  private int indexOf(Bytes member) {
    OptionalLong number = Decimals.parseLong(member);
    return number.isEmpty() ? -1 : search(number.getAsLong());
  }

  /** The number's index, or the complement of the index where it belongs. */
  private int search(long number) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      long found = get(middle);
      if (found == number) {
        return middle;
      } else if (found < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return ~low;
  }

  private long get(int index) {
    int start = offsetOf(index);
    long number = bytes.at(start);
    for (int i = 1; i < width(); i++) {
      number = (number << Byte.SIZE) | (bytes.at(start + i) & 0xff);
    }
    return number;
  }

  private int offsetOf(int index) {
    return 1 + index * width();
  }

  private int width() {
    return bytes.at(0);
  }

  private static int widthOf(long number) {
    if (number == (short) number) {
      return Short.BYTES;
    }
    return number == (int) number ? Integer.BYTES : Long.BYTES;
  }

  private static byte[] allocate(int width, int members) {
    byte[] array = new byte[1 + width * members];
    array[0] = (byte) width;
    return array;
  }

  private static void write(byte[] array, int index, long number) {
    int width = array[0];
    for (int i = 0; i < width; i++) {
      array[(index + 1) * width - i] = (byte) (number >> (Byte.SIZE * i));
    }
  }
}
