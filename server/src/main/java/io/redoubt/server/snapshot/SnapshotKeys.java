package io.redoubt.server.snapshot;

import io.redoubt.proto.wire.Bytes;
import java.nio.ByteBuffer;

/**
 * The keys of a snapshot's RocksDB. Numbers take eight bytes, and sort in order.
 *
 * <pre>
 * 0                                      the format version, and the number of parts
 * 0     | 'p' | number                   a part of the machine's state other than keys
 * store | 'c' | value id | chunk number  a chunk
 * store | 'k' | position | key           deadline, value id, the value's head
 * </pre>
 *
 * <p>Keys sort as the keyspace does, so both writing and loading go through memory in order.
 */
final class SnapshotKeys {
  static final int CHUNK = 'c';
  static final int KEY = 'k';
  private static final int PART = 'p';

  private static final int PREFIX_BYTES = Long.BYTES + 1 + Long.BYTES;

  private SnapshotKeys() {}

  static byte[] header() {
    return store(0);
  }

  static byte[] part(long number) {
    return start(0, PART, number, 0).array();
  }

  /** Sorts before all that belongs to the store. */
  static byte[] store(long storeId) {
    return ByteBuffer.allocate(Long.BYTES).putLong(storeId).array();
  }

  static byte[] chunk(long storeId, long valueId, long number) {
    return start(storeId, CHUNK, valueId, Long.BYTES).putLong(number).array();
  }

  static byte[] key(long storeId, long position, Bytes key) {
    return start(storeId, KEY, position, key.length())
        .put(key.array(), key.offset(), key.length())
        .array();
  }

  private static ByteBuffer start(long storeId, int kind, long number, int moreBytes) {
    return ByteBuffer.allocate(PREFIX_BYTES + moreBytes)
        .putLong(storeId)
        .put((byte) kind)
        .putLong(number);
  }
}
