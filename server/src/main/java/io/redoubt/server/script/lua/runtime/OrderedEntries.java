package io.redoubt.server.script.lua.runtime;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A table's hash part. Entries stay in the order in which they were added. A removed one keeps its
 * key and its place until the next growth, so a traversal may remove as it goes.
 */
final class OrderedEntries {
  private static final int FIRST_CAPACITY = 4;

  /** Keys and values alternate. */
  private @Nullable Object[] entries = Values.NONE;

  /** Open addressing, at most half full. Each bucket has an entry's number plus one, or zero. */
  private int[] buckets = {};

  private int count;

  /** A copy in which values may be replaced, but no key added. */
  OrderedEntries withSameKeys() {
    OrderedEntries copy = new OrderedEntries();
    copy.entries = entries.clone();
    copy.buckets = buckets;
    copy.count = count;
    return copy;
  }

  int count() {
    return count;
  }

  Object key(int entry) {
    return requireNonNull(entries[2 * entry]);
  }

  @Nullable Object value(int entry) {
    return entries[2 * entry + 1];
  }

  void setValue(int entry, @Nullable Object value) {
    entries[2 * entry + 1] = value;
  }

  /** The entry's number, or -1. Collisions are paid for, since a script can choose its keys. */
  int find(Object key, @Nullable Budget budget) {
    if (count == 0) {
      return -1;
    }
    int steps = key instanceof String text ? 1 + text.length() / 32 : 1;
    for (int bucket = firstBucket(key); ; bucket = (bucket + 1) & (buckets.length - 1)) {
      if (budget != null) {
        budget.spend(steps);
      }
      int entry = buckets[bucket] - 1;
      if (entry < 0 || key.equals(entries[2 * entry])) {
        return entry;
      }
    }
  }

  /** The key must be absent. */
  void add(Object key, Object value, @Nullable Budget budget) {
    if (2 * count == entries.length) {
      rebuild(budget);
    }
    int bucket = firstBucket(key);
    for (; buckets[bucket] != 0; bucket = (bucket + 1) & (buckets.length - 1)) {
      if (budget != null) {
        budget.spend(1);
      }
    }
    entries[2 * count] = key;
    entries[2 * count + 1] = value;
    buckets[bucket] = ++count;
  }

  void trace(Census census) {
    census.visit(entries);
  }

  private void rebuild(@Nullable Budget budget) {
    int live = 0;
    for (int entry = 0; entry < count; entry++) {
      live += value(entry) == null ? 0 : 1;
    }
    int capacity = Math.max(FIRST_CAPACITY, 2 * Integer.highestOneBit(live + live / 2));
    if (budget != null) {
      budget.allocateSlots(2L * capacity);
    }
    @Nullable Object[] old = entries;
    entries = new Object[2 * capacity];
    buckets = new int[2 * capacity];
    count = 0;
    for (int i = 0; i < old.length; i += 2) {
      if (old[i + 1] != null) {
        add(requireNonNull(old[i]), old[i + 1], budget);
      }
    }
  }

  private int firstBucket(Object key) {
    return (key.hashCode() * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(buckets.length - 1);
  }
}
