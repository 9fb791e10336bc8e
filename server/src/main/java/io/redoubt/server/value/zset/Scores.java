package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;

/** The stored forms of a score, which differ in length. */
final class Scores {
  /** Whole numbers below this take fewer than eight bytes as a varint. */
  private static final double SHORT_BELOW = 0x1p48;

  private Scores() {}

  static Bytes full(double score) {
    return new Packer(Double.BYTES).fixed64(Double.doubleToRawLongBits(score)).toBytes();
  }

  /** Shorter for whole numbers. Minus zero loses its sign, as it does in Redis's listpack. */
  static Bytes compact(double score) {
    boolean whole = Math.abs(score) < SHORT_BELOW && Math.rint(score) == score;
    return whole ? new Packer(2 * Double.BYTES).zigzag((long) score).toBytes() : full(score);
  }

  static double read(Bytes stored) {
    Unpacker in = new Unpacker(stored);
    return stored.length() == Double.BYTES
        ? Double.longBitsToDouble(in.fixed64())
        : (double) in.zigzag();
  }
}
