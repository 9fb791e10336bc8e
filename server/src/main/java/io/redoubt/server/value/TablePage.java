package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.function.BiConsumer;

/**
 * A few entries of an {@link ElementTable}, sorted by hash and key. A page never changes.
 *
 * <p>Small entries lie in one array, so they cost no object each. A large one has an array of its
 * own, so that a change to its neighbours does not copy it.
 */
final class TablePage {
  private static final int MAX_INLINE_BYTES = 255;
  private static final ElementTable.Entry[] NONE = {};

  final int depth;

  /** That of the table that made this page. */
  final long generation;

  private final int[] hashes;

  /**
   * For each entry, a key length, a value length and their bytes; or for a large entry, which is
   * the next in {@link #large}, two bytes of 255.
   */
  private final byte[] inline;

  private final ElementTable.Entry[] large;

  /** Where an entry begins, in {@link #inline} and in {@link #large}. */
  private record Place(int offset, int largeIndex) {}

  private TablePage(
      int depth, long generation, int[] hashes, byte[] inline, ElementTable.Entry[] large) {
    this.depth = depth;
    this.generation = generation;
    this.hashes = hashes;
    this.inline = inline;
    this.large = large;
  }

  static TablePage empty(int depth, long generation) {
    return new TablePage(depth, generation, new int[0], new byte[0], NONE);
  }

  /** One entry, with a copy of its bytes. */
  static TablePage of(int hash, Bytes key, Bytes value) {
    if ((long) key.length() + value.length() > MAX_INLINE_BYTES) {
      ElementTable.Entry[] large = {new ElementTable.Entry(key.copy(), value.copy())};
      return new TablePage(0, 0, new int[] {hash}, new byte[] {-1, -1}, large);
    }
    byte[] inline = new byte[2 + key.length() + value.length()];
    inline[0] = (byte) key.length();
    inline[1] = (byte) value.length();
    key.copyTo(inline, 2);
    value.copyTo(inline, 2 + key.length());
    return new TablePage(0, 0, new int[] {hash}, inline, NONE);
  }

  static long footprint(Bytes key, Bytes value) {
    long bytes = (long) key.length() + value.length();
    return bytes + (bytes > MAX_INLINE_BYTES ? 128 : 12);
  }

  int size() {
    return hashes.length;
  }

  int hashAt(int index) {
    return hashes[index];
  }

  int lowerBound(int hash) {
    int index = 0;
    while (index < hashes.length && hashes[index] < hash) {
      index++;
    }
    return index;
  }

  /** The key's index, or the complement of the index where it belongs. */
  int indexOf(int hash, Bytes key) {
    int index = lowerBound(hash);
    for (; index < hashes.length && hashes[index] == hash; index++) {
      int order = entryAt(index).key().compareTo(key);
      if (order >= 0) {
        return order == 0 ? index : ~index;
      }
    }
    return ~index;
  }

  ElementTable.Entry entryAt(int index) {
    return entryAt(advance(new Place(0, 0), index));
  }

  void forEach(int from, int to, BiConsumer<Bytes, Bytes> visitor) {
    Place place = advance(new Place(0, 0), from);
    for (int i = from; i < to; i++, place = advance(place, 1)) {
      ElementTable.Entry entry = entryAt(place);
      visitor.accept(entry.key(), entry.value());
    }
  }

  /**
   * A page in which all of {@code inserted} replaces the entries from {@code from} up to {@code
   * to}.
   */
  TablePage splice(int from, int to, TablePage inserted, int newDepth, long newGeneration) {
    Place start = advance(new Place(0, 0), from);
    Place end = advance(start, to - from);
    int largeCount = large.length - (end.largeIndex - start.largeIndex) + inserted.large.length;
    TablePage page =
        new TablePage(
            newDepth,
            newGeneration,
            new int[hashes.length - (to - from) + inserted.hashes.length],
            new byte[inline.length - (end.offset - start.offset) + inserted.inline.length],
            largeCount == 0 ? NONE : new ElementTable.Entry[largeCount]);
    splice(
        hashes, from, to, inserted.hashes, inserted.hashes.length, page.hashes, page.hashes.length);
    splice(
        inline,
        start.offset,
        end.offset,
        inserted.inline,
        inserted.inline.length,
        page.inline,
        page.inline.length);
    splice(
        large,
        start.largeIndex,
        end.largeIndex,
        inserted.large,
        inserted.large.length,
        page.large,
        largeCount);
    return page;
  }

  private static void splice(
      Object source, int from, int to, Object inserted, int count, Object target, int total) {
    System.arraycopy(source, 0, target, 0, from);
    System.arraycopy(inserted, 0, target, from, count);
    System.arraycopy(source, to, target, from + count, total - from - count);
  }

  private ElementTable.Entry entryAt(Place place) {
    if (isLarge(place.offset)) {
      return large[place.largeIndex];
    }
    int keyLength = inline[place.offset] & 0xff;
    return new ElementTable.Entry(
        Bytes.wrap(inline, place.offset + 2, keyLength),
        Bytes.wrap(inline, place.offset + 2 + keyLength, inline[place.offset + 1] & 0xff));
  }

  private Place advance(Place from, int entries) {
    int offset = from.offset;
    int largeIndex = from.largeIndex;
    for (int i = 0; i < entries; i++) {
      if (isLarge(offset)) {
        largeIndex++;
        offset += 2;
      } else {
        offset += 2 + (inline[offset] & 0xff) + (inline[offset + 1] & 0xff);
      }
    }
    return new Place(offset, largeIndex);
  }

  private boolean isLarge(int offset) {
    return (inline[offset] & inline[offset + 1]) == -1;
  }
}
