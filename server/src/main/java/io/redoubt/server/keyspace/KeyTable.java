package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The keys of 16 neighbouring slots, by extendible hashing (Fagin and others, 1979): the table
 * grows and shrinks one small page at a time.
 *
 * <p>Invariant: items are in order of hash, then key. The order depends on the content alone, so it
 * is the same on every replica and after a restore, and a hash serves as a SCAN cursor.
 */
final class KeyTable {
  static final int END = 1 << Page.HASH_BITS;
  private static final int SPLIT_ABOVE = 128;
  private static final int MERGE_BELOW = 48;

  /** No deadline here is earlier. A hint for the leader's sweep, not replicated state. */
  long earliestDeadline = Database.NO_DEADLINE;

  private Page[] directory = {new Page(0, 0)};
  private int depth;
  private int size;

  int size() {
    return size;
  }

  Page pageOf(int hash) {
    return directory[hash >>> (Page.HASH_BITS - depth)];
  }

  /** The first hash after the page that holds this one, or {@link #END}. */
  int nextPageStart(int hash) {
    return (hash | (span(pageOf(hash)) - 1)) + 1;
  }

  @Nullable Object find(int hash, Bytes key) {
    Page page = pageOf(hash);
    int index = page.indexOf(hash, key);
    return index < 0 ? null : page.itemAt(index);
  }

  /** Stores the item, and returns the one it replaces. */
  @Nullable Object put(int hash, Bytes key, Object item, long deadline) {
    Page page = pageOf(hash);
    page.earliestDeadline = Math.min(page.earliestDeadline, deadline);
    earliestDeadline = Math.min(earliestDeadline, deadline);
    int index = page.indexOf(hash, key);
    if (index >= 0) {
      Object replaced = page.itemAt(index);
      page.replace(index, item);
      return replaced;
    }
    page.insert(~index, hash, item);
    size++;
    if (page.size() > SPLIT_ABOVE && page.depth < Page.HASH_BITS) {
      split(page, hash & -span(page));
    }
    return null;
  }

  /** Removes a key that is present, and tells whether an earlier snapshot holds it. */
  boolean remove(int hash, Bytes key) {
    Page page = pageOf(hash);
    boolean saved = page.remove(page.indexOf(hash, key));
    size--;
    if (page.depth > 0 && page.size() < MERGE_BELOW) {
      mergeWithSibling(hash & -(2 * span(page)), page.depth);
    }
    return saved;
  }

  private void split(Page page, int start) {
    if (page.depth == depth) {
      Page[] halved = directory;
      directory = new Page[2 * halved.length];
      Arrays.setAll(directory, i -> halved[i / 2]);
      depth++;
    }
    int middle = start + span(page) / 2;
    int cut = page.lowerBound(middle);
    Page low = new Page(page.depth + 1, cut + 4);
    Page high = new Page(page.depth + 1, page.size() - cut + 4);
    low.append(page, 0, cut);
    high.append(page, cut, page.size());
    install(low, start);
    install(high, middle);
  }

  private void mergeWithSibling(int start, int siblingDepth) {
    Page low = pageOf(start);
    Page high = pageOf(start + (END >>> siblingDepth));
    if (low.depth == high.depth && low.size() + high.size() < MERGE_BELOW) {
      Page merged = new Page(siblingDepth - 1, low.size() + high.size());
      merged.append(low, 0, low.size());
      merged.append(high, 0, high.size());
      install(merged, start);
    }
  }

  private void install(Page page, int start) {
    int first = start >>> (Page.HASH_BITS - depth);
    Arrays.fill(directory, first, first + (1 << (depth - page.depth)), page);
  }

  private static int span(Page page) {
    return END >>> page.depth;
  }
}
