package io.redoubt.proto.wire;

/**
 * Reads what a {@link Packer} wrote. The input is not trusted: anything out of place is a {@link
 * MalformedException}.
 */
public final class Unpacker {
  private final byte[] array;
  private final int end;
  private int position;

  public Unpacker(Bytes bytes) {
    array = bytes.array();
    position = bytes.offset();
    end = position + bytes.length();
  }

  public boolean hasMore() {
    return position < end;
  }

  public int octet() {
    if (position == end) {
      throw new MalformedException("packed data ends too early");
    }
    return array[position++] & 0xff;
  }

  public long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int octet = octet();
      value |= (long) (octet & 0x7f) << shift;
      if (octet < 0x80) {
        return value;
      }
    }
    throw new MalformedException("a varint is longer than 10 bytes");
  }

  public long zigzag() {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }

  public long fixed64() {
    long value = 0;
    for (int i = 0; i < Long.BYTES; i++) {
      value = (value << 8) | octet();
    }
    return value;
  }

  /** A number of things to come, each of which takes a byte or more. */
  public int count() {
    long count = varint();
    if (count < 0 || count > end - position) {
      throw new MalformedException("a length reaches past the end of the packed data");
    }
    return (int) count;
  }

  public Bytes sized() {
    return take(count());
  }

  public Bytes rest() {
    return take(end - position);
  }

  private Bytes take(int length) {
    Bytes bytes = Bytes.wrap(array, position, length);
    position += length;
    return bytes;
  }
}
