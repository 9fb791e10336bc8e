package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * SipHash-2-4 (Aumasson and Bernstein, 2012). Without the key, clients cannot choose keys that
 * collide. Unlike the library versions, this one allocates nothing.
 */
public record SipHash(long key0, long key1) {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  public long hash(Bytes bytes) {
    long v0 = key0 ^ 0x736f6d6570736575L;
    long v1 = key1 ^ 0x646f72616e646f6dL;
    long v2 = key0 ^ 0x6c7967656e657261L;
    long v3 = key1 ^ 0x7465646279746573L;
    int words = bytes.length() / Long.BYTES + 1;
    // Two rounds for each word, then four to finish: two more turns with nothing to absorb.
    for (int turn = 0; turn < words + 2; turn++) {
      long word = turn < words ? word(bytes, turn * Long.BYTES) : 0;
      v3 ^= word;
      v2 ^= turn == words ? 0xff : 0;
      for (int round = 0; round < 2; round++) {
        v0 += v1;
        v2 += v3;
        v1 = Long.rotateLeft(v1, 13) ^ v0;
        v3 = Long.rotateLeft(v3, 16) ^ v2;
        v0 = Long.rotateLeft(v0, 32) + v3;
        v2 += v1;
        v1 = Long.rotateLeft(v1, 17) ^ v2;
        v3 = Long.rotateLeft(v3, 21) ^ v0;
        v2 = Long.rotateLeft(v2, 32);
      }
      v0 ^= word;
    }
    return v0 ^ v1 ^ v2 ^ v3;
  }

  /** The last word holds the bytes left over, and the length. */
  private static long word(Bytes bytes, int from) {
    byte[] array = bytes.array();
    int start = bytes.offset() + from;
    int left = bytes.length() - from;
    if (left >= Long.BYTES) {
      return (long) WORDS.get(array, start);
    }
    long word = (long) bytes.length() << 56;
    for (int i = 0; i < left; i++) {
      word |= (array[start + i] & 0xffL) << (8 * i);
    }
    return word;
  }

  @Override
  public String toString() {
    return "SipHash[secret]";
  }
}
