package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.Value;
import java.util.List;

/** What changed in a keyspace between two snapshots. It is fixed, and any thread may read it. */
public final class Changes {
  private final Keyspace.Layout layout;
  private final List<Long> droppedStoreIds;
  private final List<OfStore> stores;

  /** Receives the changes, in an order that is right to apply. */
  public interface Sink {
    void dropStore(long storeId);

    void dropChunks(long storeId, long valueId);

    void removeKey(long storeId, long position, Bytes key);

    /** {@code valueId} is 0 for a value that has no chunks. */
    void putKey(long storeId, long position, Bytes key, long deadline, Value value, long valueId);

    void putChunk(long storeId, long valueId, long number, Bytes chunk);

    void removeChunk(long storeId, long valueId, long number);
  }

  record RemovedKey(long position, Bytes key) {}

  record ChangedPage(int table, Page.Frozen page) {}

  record OfStore(
      long id, List<Long> droppedValueIds, List<RemovedKey> removedKeys, List<ChangedPage> pages) {}

  Changes(Keyspace.Layout layout, List<Long> droppedStoreIds, List<OfStore> stores) {
    this.layout = layout;
    this.droppedStoreIds = droppedStoreIds;
    this.stores = stores;
  }

  public Keyspace.Layout layout() {
    return layout;
  }

  public void writeTo(Sink sink) {
    droppedStoreIds.forEach(sink::dropStore);
    for (OfStore store : stores) {
      store.droppedValueIds().forEach(valueId -> sink.dropChunks(store.id(), valueId));
      store.removedKeys().forEach(gone -> sink.removeKey(store.id(), gone.position(), gone.key()));
      for (ChangedPage changed : store.pages()) {
        changed
            .page()
            .forEachChanged(
                (hash, item) -> write(store.id(), Positions.at(changed.table(), hash), item, sink));
      }
    }
  }

  private static void write(long storeId, long position, Object item, Sink sink) {
    long valueId = item instanceof Items.Boxed boxed ? boxed.valueId() : 0;
    Value value = Items.value(item);
    sink.putKey(storeId, position, Items.key(item), Items.deadline(item), value, valueId);
    if (value instanceof ChunkedValue chunked) {
      chunked.saveChangedChunks(
          new ChunkedValue.ChunkSink() {
            @Override
            public void put(long number, Bytes chunk) {
              sink.putChunk(storeId, valueId, number, chunk);
            }

            @Override
            public void remove(long number) {
              sink.removeChunk(storeId, valueId, number);
            }
          });
    }
  }
}
