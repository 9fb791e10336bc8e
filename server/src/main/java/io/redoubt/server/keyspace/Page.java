package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Up to about 128 items whose hashes share their first {@link #depth} bits, sorted by hash and key.
 *
 * <p>A snapshot takes the arrays as they are, through {@link #freeze}. The page copies them before
 * it next changes, so the snapshot thread needs no lock.
 */
final class Page {
  static final int HASH_BITS = 29;

  // A tag is a hash, followed by two marks that are valid only while the page is not frozen.
  private static final int MARK_BITS = 2;
  private static final int CHANGED = 1;
  private static final int NEVER_SAVED = 2;
  private static final int MARKS = CHANGED | NEVER_SAVED;

  final int depth;

  /** No deadline here is earlier. A hint for the leader's sweep, not replicated state. */
  long earliestDeadline = Database.NO_DEADLINE;

  private int[] tags;
  private Object[] items;
  private int size;
  private boolean frozen;

  /** Receives an item and its hash. */
  interface Visitor {
    void visit(int hash, Object item);
  }

  /** A page as a snapshot saw it. */
  interface Frozen {
    void forEachChanged(Visitor visitor);
  }

  Page(int depth, int capacity) {
    this.depth = depth;
    this.tags = new int[capacity];
    this.items = new Object[capacity];
  }

  int size() {
    return size;
  }

  int hashAt(int index) {
    return tags[index] >>> MARK_BITS;
  }

  Object itemAt(int index) {
    return items[index];
  }

  /** The first index whose hash is not below this one, which must belong in this page. */
  int lowerBound(int hash) {
    int index = likelyIndex(hash);
    int tag = hash << MARK_BITS;
    while (index < size && tags[index] < tag) {
      index++;
    }
    while (index > 0 && tags[index - 1] >= tag) {
      index--;
    }
    return index;
  }

  /** Hashes are uniform, so the bits after the shared ones say nearly where one is. */
  int likelyIndex(int hash) {
    long fraction = Integer.toUnsignedLong(hash << (Integer.SIZE - HASH_BITS + depth));
    return depth == HASH_BITS ? 0 : (int) ((fraction * size) >>> Integer.SIZE);
  }

  /** The key's index, or the complement of the index where it belongs. */
  int indexOf(int hash, Bytes key) {
    int index = lowerBound(hash);
    for (; index < size && hashAt(index) == hash; index++) {
      int order = Items.key(items[index]).compareTo(key);
      if (order >= 0) {
        return order == 0 ? index : ~index;
      }
    }
    return ~index;
  }

  void replace(int index, Object item) {
    thaw();
    tags[index] |= CHANGED;
    items[index] = item;
  }

  void insert(int index, int hash, Object item) {
    thaw();
    if (size == tags.length) {
      resize();
    }
    System.arraycopy(tags, index, tags, index + 1, size - index);
    System.arraycopy(items, index, items, index + 1, size - index);
    tags[index] = (hash << MARK_BITS) | MARKS;
    items[index] = item;
    size++;
  }

  /** Removes an item, and tells whether an earlier snapshot holds its key. */
  boolean remove(int index) {
    thaw();
    boolean saved = (tags[index] & NEVER_SAVED) == 0;
    size--;
    System.arraycopy(tags, index + 1, tags, index, size - index);
    System.arraycopy(items, index + 1, items, index, size - index);
    Arrays.fill(items, size, size + 1, null);
    if (size + 8 < tags.length / 2) {
      resize();
    }
    return saved;
  }

  /** Adds another page's items, from {@code from} up to {@code to}, after those here. */
  void append(Page source, int from, int to) {
    source.thaw();
    System.arraycopy(source.tags, from, tags, size, to - from);
    System.arraycopy(source.items, from, items, size, to - from);
    size += to - from;
    earliestDeadline = Math.min(earliestDeadline, source.earliestDeadline);
  }

  /** What changed since the last call, or null if nothing did. */
  @Nullable Frozen freeze() {
    if (frozen) {
      return null;
    }
    frozen = true;
    int[] frozenTags = tags;
    Object[] frozenItems = items;
    int frozenSize = size;
    return visitor -> {
      for (int i = 0; i < frozenSize; i++) {
        if ((frozenTags[i] & CHANGED) != 0) {
          visitor.visit(frozenTags[i] >>> MARK_BITS, frozenItems[i]);
        }
      }
    };
  }

  private void thaw() {
    if (frozen) {
      frozen = false;
      resize();
      for (int i = 0; i < size; i++) {
        tags[i] &= ~MARKS;
      }
    }
  }

  private void resize() {
    int capacity = size + size / 8 + 4;
    tags = Arrays.copyOf(tags, capacity);
    items = Arrays.copyOf(items, capacity);
  }
}
