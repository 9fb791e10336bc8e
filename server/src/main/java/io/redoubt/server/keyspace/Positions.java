package io.redoubt.server.keyspace;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.SipHash;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Places keys in one order that all replicas share. A position is the number of the key's table,
 * followed by the key's hash.
 *
 * <p>A key is asked about several times in a row, and before that by the {@link Prefetcher}, so the
 * last few answers are remembered.
 */
final class Positions {
  static final int SLOTS_PER_TABLE = 16;
  static final int TABLES = Slots.COUNT / SLOTS_PER_TABLE;
  static final long END = (long) TABLES << Page.HASH_BITS;

  /** Place 0 is for any key that was not prefetched. */
  private static final int PLACES = 1 + Keyspace.PREFETCH_COMMANDS;

  private final SipHash hasher;
  private final @Nullable Bytes[] keys = new Bytes[PLACES];
  private final int[] slots = new int[PLACES];
  private final long[] positions = new long[PLACES];
  private int lastPrefetched;
  private int lastFound;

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
    return slots[placeOf(key)];
  }

  long of(Bytes key) {
    return positions[placeOf(key)];
  }

  /** As {@link #of}, for a key that will be asked about after those given here before it. */
  long ofUpcoming(Bytes key) {
    return positions[compute(key, ++lastPrefetched)];
  }

  /** Lets go of the keys, which may be views of a large request. */
  void forget() {
    Arrays.fill(keys, 0, lastPrefetched + 1, null);
    lastPrefetched = 0;
    lastFound = 0;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing content would cost what remembering saves.
  private int placeOf(Bytes key) {
    for (int place = lastFound; place <= lastPrefetched; place++) {
      if (keys[place] == key) {
        lastFound = place;
        return place;
      }
    }
    return keys[0] == key ? 0 : compute(key, 0);
  }

  private int compute(Bytes key, int place) {
    keys[place] = key;
    slots[place] = Slots.of(key);
    int hash = (int) (hasher.hash(key) >>> (Long.SIZE - Page.HASH_BITS));
    positions[place] = at(slots[place] / SLOTS_PER_TABLE, hash);
    return place;
  }
}
