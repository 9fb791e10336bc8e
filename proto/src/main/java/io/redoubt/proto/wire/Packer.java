package io.redoubt.proto.wire;

import java.util.Arrays;

/** Builds packed bytes, which {@link Unpacker} reads. Varints are those of protobuf. */
public final class Packer {
  public static final int MAX_INT_BYTES = 5;
  private static final int MAX_LONG_BYTES = 10;

  private byte[] buffer;
  private int size;

  public Packer(int expectedSize) {
    buffer = new byte[expectedSize];
  }

  public int size() {
    return size;
  }

  public Packer octet(int value) {
    makeRoom(1);
    buffer[size++] = (byte) value;
    return this;
  }

  public Packer varint(long value) {
    makeRoom(value >>> 35 == 0 ? MAX_INT_BYTES : MAX_LONG_BYTES);
    long rest = value;
    while (rest >>> 7 != 0) {
      buffer[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  /** A varint that is short for small negative numbers too. */
  public Packer zigzag(long value) {
    return varint((value << 1) ^ (value >> 63));
  }

  /** Eight bytes, the most significant first, so that bytes sort as unsigned numbers do. */
  public Packer fixed64(long value) {
    makeRoom(Long.BYTES);
    for (int shift = 56; shift >= 0; shift -= 8) {
      buffer[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  /** The length, then the bytes. */
  public Packer sized(Bytes bytes) {
    return varint(bytes.length()).raw(bytes);
  }

  public Packer raw(Bytes bytes) {
    makeRoom(bytes.length());
    bytes.copyTo(buffer, size);
    size += bytes.length();
    return this;
  }

  /** A view of what has been packed so far. */
  public Bytes toBytes() {
    return Bytes.wrap(buffer, 0, size);
  }

  public byte[] toArray() {
    return Arrays.copyOf(buffer, size);
  }

  private void makeRoom(int bytes) {
    if (bytes > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, bytes), size + size / 2));
    }
  }
}
