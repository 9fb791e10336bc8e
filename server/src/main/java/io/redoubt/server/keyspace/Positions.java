package io.redoubt.server.keyspace;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.SipHash;
import org.jspecify.annotations.Nullable;

/**
 * Places keys in one order that all replicas share. A position is the number of the key's table,
 * followed by the key's hash.
 *
 * <p>A command asks about the same key several times, so the last answer is remembered.
 */
final class Positions {
  static final int SLOTS_PER_TABLE = 16;
  static final int TABLES = Slots.COUNT / SLOTS_PER_TABLE;
  static final long END = (long) TABLES << Page.HASH_BITS;

  private final SipHash hasher;
  private @Nullable Bytes lastKey;
  private int lastSlot;
  private long lastPosition;

  Positions(SipHash hasher) {
    this.hasher = hasher;
  }

  static long at(int table, int hash) {
    return ((long) table << Page.HASH_BITS) + hash;
  }

  static int table(long position) {
    return (int) (position >>> Page.HASH_BITS);
  }

  static int hash(long position) {
    return (int) (position & (KeyTable.END - 1));
  }

  int slotOf(Bytes key) {
    locate(key);
    return lastSlot;
  }

  long of(Bytes key) {
    locate(key);
    return lastPosition;
  }

  /** Lets go of the last key, which may be a view of a large request. */
  void forget() {
    lastKey = null;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing content would cost what the memo saves.
  private void locate(Bytes key) {
    if (key != lastKey) {
      lastKey = key;
      lastSlot = Slots.of(key);
      int hash = (int) (hasher.hash(key) >>> (Long.SIZE - Page.HASH_BITS));
      lastPosition = at(lastSlot / SLOTS_PER_TABLE, hash);
    }
  }
}
