package io.redoubt.server.lock;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;

/**
 * One grant of a lock.
 *
 * @param renewedAt when its lease began, in steady time
 */
public record Hold(
    Bytes name, Bytes owner, long token, Share share, long leaseMillis, long renewedAt) {
  /** With its share of the table's trees. */
  private static final int OVERHEAD_BYTES = 512;

  /** The bytes that a hold is charged. */
  public static long footprint(Bytes name, Bytes owner) {
    return (long) OVERHEAD_BYTES + name.length() + owner.length();
  }

  /** The last millisecond in which the hold is sure to last. */
  long deadline() {
    return renewedAt + leaseMillis;
  }

  Hold renewed(long millis, long from) {
    return new Hold(name, owner, token, share, millis, from);
  }

  Hold withToken(long higher) {
    return new Hold(name, owner, higher, share, leaseMillis, renewedAt);
  }

  Bytes pack() {
    Packer out = new Packer(64).sized(name).sized(owner).varint(token);
    out.varint(share.limit()).varint(share.permits());
    return out.varint(leaseMillis).varint(renewedAt).toBytes();
  }

  static Hold unpack(Bytes packed) {
    Unpacker in = new Unpacker(packed);
    return new Hold(
        in.sized(),
        in.sized(),
        in.varint(),
        new Share(in.varint(), in.varint()),
        in.varint(),
        in.varint());
  }
}
