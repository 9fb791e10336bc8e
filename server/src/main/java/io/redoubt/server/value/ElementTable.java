package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The table behind large hashes, sets and sorted sets: strings to strings, by extendible hashing.
 * It grows and shrinks one small page at a time. Its pages never change, so a fork shares them all,
 * the views that it hands out stay valid, and each page is a chunk of a snapshot.
 *
 * <p>Entries are in order of hash, so a hash is a cursor that survives any change.
 */
public final class ElementTable {
  private static final int HASH_BITS = 30;
  private static final int END = 1 << HASH_BITS;
  private static final int PAGE_ENTRIES = 32;
  private static final int MERGE_BELOW = 14;
  private static final int MAX_RANDOM_TRIES = 64;
  private static final int OBJECT_BYTES = 256;
  private static final TablePage NOTHING = TablePage.empty(0, 0);

  private final SipHash hasher;

  /** Pages of this generation changed since the fork. */
  private final long generation;

  private final boolean forked;
  private final Set<Long> removedChunks = new HashSet<>();
  private TablePage[] directory;
  private int depth;

  /** The number of pages that need the directory to be as deep as it is. */
  private int deepestPages = 1;

  private int size;
  private long footprint = OBJECT_BYTES;

  /** Views of a key and its value. */
  public record Entry(Bytes key, Bytes value) {}

  public ElementTable(SipHash hasher) {
    this.hasher = hasher;
    this.generation = 0;
    this.forked = false;
    this.directory = new TablePage[] {NOTHING};
  }

  private ElementTable(ElementTable original, boolean forked) {
    this.hasher = original.hasher;
    this.generation = original.generation + 1;
    this.forked = forked;
    this.directory = original.directory.clone();
    this.depth = original.depth;
    this.deepestPages = original.deepestPages;
    this.size = original.size;
    this.footprint = original.footprint;
  }

  /** See {@link ChunkedValue#fork}. */
  public ElementTable fork() {
    return new ElementTable(this, true);
  }

  public ElementTable copy() {
    return new ElementTable(this, false);
  }

  /** What an entry adds to the footprint. */
  public static long footprintOf(Bytes key, Bytes value) {
    return TablePage.footprint(key, value);
  }

  public int size() {
    return size;
  }

  /** Deleting in the order of a scan can leave a few entries with a large directory. */
  public long footprint() {
    return footprint + (long) Integer.BYTES * directory.length;
  }

  public @Nullable Bytes get(Bytes key) {
    int hash = hashOf(key);
    TablePage page = pageOf(hash);
    int index = page.indexOf(hash, key);
    return index < 0 ? null : page.entryAt(index).value();
  }

  /** Stores copies of both, and returns the value that the key had. */
  public @Nullable Bytes put(Bytes key, Bytes value) {
    int hash = hashOf(key);
    TablePage page = pageOf(hash);
    int index = page.indexOf(hash, key);
    Bytes old = index < 0 ? null : page.entryAt(index).value();
    if (value.equals(old)) {
      return old;
    }
    int from = old == null ? ~index : index;
    page =
        page.splice(
            from,
            old == null ? from : from + 1,
            TablePage.of(hash, key, value),
            page.depth,
            generation);
    install(page, hash);
    size += old == null ? 1 : 0;
    footprint +=
        TablePage.footprint(key, value) - (old == null ? 0 : TablePage.footprint(key, old));
    if (page.size() > PAGE_ENTRIES && page.depth < HASH_BITS) {
      split(page, hash & -span(page));
    }
    return old;
  }

  /** Returns the value that the key had. */
  public @Nullable Bytes remove(Bytes key) {
    int hash = hashOf(key);
    TablePage page = pageOf(hash);
    int index = page.indexOf(hash, key);
    if (index < 0) {
      return null;
    }
    Bytes old = page.entryAt(index).value();
    install(page.splice(index, index + 1, NOTHING, page.depth, generation), hash);
    size--;
    footprint -= TablePage.footprint(key, old);
    mergeAround(hash);
    return old;
  }

  /** The visitor must not change the table. */
  public void forEach(BiConsumer<Bytes, Bytes> visitor) {
    scan(0, Long.MAX_VALUE, visitor);
  }

  /** Visits about {@code count} entries from any cursor on, and gives the next, or 0 at the end. */
  public long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor) {
    long left = count;
    for (int hash = cursor >= 0 && cursor < END ? (int) cursor : END;
        hash < END;
        hash = nextPageStart(hash)) {
      TablePage page = pageOf(hash);
      int from = page.lowerBound(hash);
      if (left < page.size() - from) {
        // A cursor cannot point between entries that share a hash.
        int to = left == 0 ? from : page.lowerBound(page.hashAt(from + (int) left - 1) + 1);
        page.forEach(from, to, visitor);
        return to < page.size() ? page.hashAt(to) : nextPageStart(hash) % END;
      }
      page.forEach(from, page.size(), visitor);
      left -= page.size() - from;
    }
    return 0;
  }

  /** Each entry is equally likely. The table must not be empty. */
  public Entry random(RandomGenerator random) {
    for (int tries = 0; tries < MAX_RANDOM_TRIES; tries++) {
      int hash = random.nextInt(directory.length) << (HASH_BITS - depth);
      TablePage page = pageOf(hash);
      int index = random.nextInt(Math.min(size, PAGE_ENTRIES));
      if (hash % span(page) == 0 && index < page.size()) {
        return page.entryAt(index);
      }
    }
    // Only deleting in the order of a scan leaves a table so lopsided. Fairness then gives way.
    int hash = random.nextInt(END);
    while (pageOf(hash).size() == 0) {
      hash = nextPageStart(hash) % END;
    }
    return pageOf(hash).entryAt(random.nextInt(pageOf(hash).size()));
  }

  /** See {@link ChunkedValue#saveChangedChunks}. A chunk is its keys and values, each sized. */
  public void saveChangedChunks(ChunkedValue.ChunkSink sink) {
    removedChunks.forEach(sink::remove);
    for (int hash = 0; hash < END; hash = nextPageStart(hash)) {
      TablePage page = pageOf(hash);
      if (!forked || page.generation == generation) {
        Packer out = new Packer(page.size() * 32);
        page.forEach(0, page.size(), (key, value) -> out.sized(key).sized(value));
        sink.put(chunkNumber(page, hash), out.toBytes());
      }
    }
  }

  /** Rebuilds the very pages that were saved, so that {@link #random} picks as it would have. */
  public static ElementTable restore(Map<Long, Bytes> chunks, SipHash hasher) {
    ElementTable table = new ElementTable(hasher);
    table.depth = chunks.keySet().stream().mapToInt(ElementTable::depthOf).max().orElseThrow();
    table.directory = new TablePage[1 << table.depth];
    table.deepestPages = 0;
    chunks.forEach(table::restorePage);
    return table;
  }

  public static void forEachStored(StoredChunks chunks, BiConsumer<Bytes, Bytes> visitor) {
    chunks.forEach(
        (number, chunk) -> {
          for (Unpacker in = new Unpacker(chunk); in.hasMore(); ) {
            visitor.accept(in.sized(), in.sized());
          }
        });
  }

  private void restorePage(long number, Bytes chunk) {
    TablePage page = TablePage.empty(depthOf(number), generation);
    for (Unpacker in = new Unpacker(chunk); in.hasMore(); size++) {
      Bytes key = in.sized();
      Bytes value = in.sized();
      page =
          page.splice(
              page.size(),
              page.size(),
              TablePage.of(hashOf(key), key, value),
              page.depth,
              generation);
      footprint += TablePage.footprint(key, value);
    }
    deepestPages += page.depth == depth ? 1 : 0;
    install(page, (int) (number - (1L << page.depth)) * span(page));
  }

  private void split(TablePage page, int start) {
    if (page.depth == depth) {
      resizeDirectory(depth + 1);
    }
    int middle = start + span(page) / 2;
    int cut = page.lowerBound(middle);
    retire(page, start);
    install(page.splice(cut, page.size(), NOTHING, page.depth + 1, generation), start);
    install(page.splice(0, cut, NOTHING, page.depth + 1, generation), middle);
    deepestPages += page.depth + 1 == depth ? 2 : 0;
  }

  private void mergeAround(int hash) {
    for (TablePage page = pageOf(hash);
        page.depth > 0 && page.size() < MERGE_BELOW;
        page = pageOf(hash)) {
      int start = hash & -(2 * span(page));
      TablePage low = pageOf(start);
      TablePage high = pageOf(start + span(page));
      if (low.depth != high.depth || low.size() + high.size() >= MERGE_BELOW) {
        return;
      }
      retire(low, start);
      retire(high, start + span(page));
      install(low.splice(low.size(), low.size(), high, low.depth - 1, generation), start);
      deepestPages -= low.depth == depth ? 2 : 0;
      if (deepestPages == 0) {
        resizeDirectory(depth - 1);
      }
    }
  }

  private void resizeDirectory(int newDepth) {
    TablePage[] resized = new TablePage[1 << newDepth];
    Arrays.setAll(resized, i -> pageOf(i << (HASH_BITS - newDepth)));
    directory = resized;
    depth = newDepth;
    deepestPages = (int) Arrays.stream(resized).filter(page -> page.depth == newDepth).count();
  }

  private void retire(TablePage page, int start) {
    if (forked) {
      removedChunks.add(chunkNumber(page, start));
    }
  }

  /** Puts a page in every place of the directory for the range that holds the hash. */
  private void install(TablePage page, int hash) {
    int first = (hash & -span(page)) >>> (HASH_BITS - depth);
    Arrays.fill(directory, first, first + (1 << (depth - page.depth)), page);
  }

  private int hashOf(Bytes key) {
    return (int) (hasher.hash(key) >>> (Long.SIZE - HASH_BITS));
  }

  private TablePage pageOf(int hash) {
    return directory[hash >>> (HASH_BITS - depth)];
  }

  private int nextPageStart(int hash) {
    return (hash | (span(pageOf(hash)) - 1)) + 1;
  }

  private static int span(TablePage page) {
    return END >>> page.depth;
  }

  /** The bits that the page's hashes share, behind a leading 1. */
  private static long chunkNumber(TablePage page, int start) {
    return (1L << page.depth) + start / span(page);
  }

  private static int depthOf(long chunkNumber) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(chunkNumber);
  }
}
