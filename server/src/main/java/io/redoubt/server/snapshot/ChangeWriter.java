package io.redoubt.server.snapshot;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.raft.log.Disk;
import io.redoubt.server.keyspace.Changes;
import io.redoubt.server.value.Value;
import io.redoubt.server.value.ValueCodec;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** Writes a keyspace's changes to RocksDB in batches of bounded size. */
final class ChangeWriter implements Changes.Sink, AutoCloseable {
  private static final int BATCH_BYTES = 1 << 20;

  private final RocksDB db;
  private final WriteBatch batch = new WriteBatch();

  /** A crash discards the working database, so it needs no write-ahead log. */
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);

  private long batchBytes;

  private interface Edit {
    void run() throws RocksDBException;
  }

  ChangeWriter(RocksDB db) {
    this.db = db;
  }

  @Override
  public void dropStore(long storeId) {
    add(0, () -> batch.deleteRange(SnapshotKeys.store(storeId), SnapshotKeys.store(storeId + 1)));
  }

  @Override
  public void dropChunks(long storeId, long valueId) {
    add(
        0,
        () ->
            batch.deleteRange(
                SnapshotKeys.chunk(storeId, valueId, 0),
                SnapshotKeys.chunk(storeId, valueId + 1, 0)));
  }

  @Override
  public void removeKey(long storeId, long position, Bytes key) {
    add(key.length(), () -> batch.delete(SnapshotKeys.key(storeId, position, key)));
  }

  @Override
  public void putKey(
      long storeId, long position, Bytes key, long deadline, Value value, long valueId) {
    Packer record = new Packer(32 + (valueId == 0 ? (int) value.footprint() : 0));
    // Adding one makes "no deadline", the usual case, overflow into a number that packs short.
    record.varint((deadline + 1) & Long.MAX_VALUE).varint(valueId);
    ValueCodec.packHead(value, record);
    put(SnapshotKeys.key(storeId, position, key), record.toArray());
  }

  static long unpackDeadline(Unpacker record) {
    return (record.varint() - 1) & Long.MAX_VALUE;
  }

  @Override
  public void putChunk(long storeId, long valueId, long number, Bytes chunk) {
    put(SnapshotKeys.chunk(storeId, valueId, number), chunk.toArray());
  }

  @Override
  public void removeChunk(long storeId, long valueId, long number) {
    add(0, () -> batch.delete(SnapshotKeys.chunk(storeId, valueId, number)));
  }

  /** Replaces all state other than keys. */
  void putRest(int version, Consumer<Consumer<Bytes>> rest) {
    dropStore(0);
    AtomicLong parts = new AtomicLong();
    rest.accept(part -> put(SnapshotKeys.part(parts.getAndIncrement()), part.toArray()));
    put(SnapshotKeys.header(), new Packer(8).octet(version).varint(parts.get()).toArray());
  }

  private void put(byte[] key, byte[] value) {
    add((long) key.length + value.length, () -> batch.put(key, value));
  }

  private void add(long bytes, Edit edit) {
    try {
      edit.run();
      batchBytes += bytes + 32;
      if (batchBytes >= BATCH_BYTES) {
        flush();
      }
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }

  void flush() throws RocksDBException {
    db.write(unlogged, batch);
    batch.clear();
    batchBytes = 0;
  }

  @Override
  public void close() {
    batch.close();
    unlogged.close();
  }
}
