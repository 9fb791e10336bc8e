package io.redoubt.server.keyspace;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The items of one database, with no notion of time. Every change to them passes through {@link
 * #put} or {@link #remove}, which keep the totals and the record that the next snapshot needs.
 */
final class ItemStore {
  private static final long REMOVED_KEY_OVERHEAD_BYTES = 72;

  /** Names this store in snapshots. A flush makes a new store; SWAPDB swaps two. */
  final long id;

  private final @Nullable KeyTable[] tables = new KeyTable[Positions.TABLES];
  private List<Changes.RemovedKey> removedKeys = new ArrayList<>();
  private List<Long> droppedValueIds = new ArrayList<>();
  private long size;
  private long expiring;
  private long footprint;
  private long removedKeyBytes;

  /** Receives items in order, and says whether to go on. */
  interface Walker {
    boolean visit(long position, Object item);
  }

  ItemStore(long id) {
    this.id = id;
  }

  long size() {
    return size;
  }

  long expiring() {
    return expiring;
  }

  long footprint() {
    return footprint;
  }

  long removedKeyBytes() {
    return removedKeyBytes;
  }

  @Nullable KeyTable table(int number) {
    return tables[number];
  }

  @Nullable Object find(long position, Bytes key) {
    KeyTable table = tables[Positions.table(position)];
    return table == null ? null : table.find(Positions.hash(position), key);
  }

  List<Object> itemsAt(long position) {
    List<Object> items = new ArrayList<>(1);
    KeyTable table = tables[Positions.table(position)];
    if (table != null) {
      int hash = Positions.hash(position);
      Page page = table.pageOf(hash);
      for (int i = page.lowerBound(hash); i < page.size() && page.hashAt(i) == hash; i++) {
        items.add(page.itemAt(i));
      }
    }
    return items;
  }

  /** Stores the item, and returns the one it replaces. */
  @Nullable Object put(long position, Bytes key, Object item) {
    KeyTable table = tables[Positions.table(position)];
    if (table == null) {
      table = new KeyTable();
      tables[Positions.table(position)] = table;
    }
    Object replaced = table.put(Positions.hash(position), key, item, Items.deadline(item));
    count(item, 1);
    if (replaced != null) {
      count(replaced, -1);
    }
    return replaced;
  }

  void remove(long position, Bytes key, Object item) {
    KeyTable table = requireNonNull(tables[Positions.table(position)]);
    if (table.remove(Positions.hash(position), key)) {
      removedKeys.add(new Changes.RemovedKey(position, key.copy()));
      removedKeyBytes += REMOVED_KEY_OVERHEAD_BYTES + key.length();
    }
    if (table.size() == 0) {
      tables[Positions.table(position)] = null;
    }
    count(item, -1);
  }

  /** Notes that the chunks which earlier snapshots hold for a value are garbage. */
  void dropChunks(long valueId) {
    droppedValueIds.add(valueId);
  }

  private void count(Object item, int sign) {
    size += sign;
    footprint += sign * Items.footprint(item);
    expiring += Items.deadline(item) == Database.NO_DEADLINE ? 0 : sign;
  }

  /** Visits items from a position on. The walker must not change the store. */
  void walk(long from, Walker walker) {
    int hash = Positions.hash(from);
    for (int number = Positions.table(from); number < tables.length; number++, hash = 0) {
      KeyTable table = tables[number];
      for (; table != null && hash < KeyTable.END; hash = table.nextPageStart(hash)) {
        Page page = table.pageOf(hash);
        for (int i = page.lowerBound(hash); i < page.size(); i++) {
          if (!walker.visit(Positions.at(number, page.hashAt(i)), page.itemAt(i))) {
            return;
          }
        }
      }
    }
  }

  /** Hands over what changed since the last call. It costs a step for each page, not each key. */
  Changes.OfStore takeChanges() {
    List<Changes.ChangedPage> pages = new ArrayList<>();
    for (int number = 0; number < tables.length; number++) {
      KeyTable table = tables[number];
      for (int hash = 0; table != null && hash < KeyTable.END; hash = table.nextPageStart(hash)) {
        Page.Frozen frozen = table.pageOf(hash).freeze();
        if (frozen != null) {
          pages.add(new Changes.ChangedPage(number, frozen));
        }
      }
    }
    Changes.OfStore changes = new Changes.OfStore(id, droppedValueIds, removedKeys, pages);
    removedKeys = new ArrayList<>();
    removedKeyBytes = 0;
    droppedValueIds = new ArrayList<>();
    return changes;
  }
}
