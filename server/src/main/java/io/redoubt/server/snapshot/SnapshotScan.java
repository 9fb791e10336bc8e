package io.redoubt.server.snapshot;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.raft.log.Disk;
import io.redoubt.server.value.StoredChunks;
import io.redoubt.server.value.StoredValue;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** Reads the keys of a snapshot in place, with no more than a chunk of them in memory. */
public final class SnapshotScan {
  private final RocksDB db;

  /** Takes each key in turn. The value can be read only during the call. */
  public interface Visitor {
    void visit(int database, Bytes key, long deadline, StoredValue value);
  }

  private SnapshotScan(RocksDB db) {
    this.db = db;
  }

  /** {@code storeIds} are those of the snapshot's databases, in order. */
  public static void forEachKey(Path snapshot, List<Long> storeIds, Visitor visitor) {
    try (Options options = new Options().setMaxOpenFiles(64);
        RocksDB db = RocksDB.openReadOnly(options, snapshot.toString())) {
      for (int database = 0; database < storeIds.size(); database++) {
        new SnapshotScan(db).scanStore(database, storeIds.get(database), visitor);
      }
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }

  private void scanStore(int database, long storeId, Visitor visitor) {
    forEachRow(
        Arrays.copyOf(SnapshotKeys.key(storeId, 0, Bytes.EMPTY), Long.BYTES + 1),
        (positionAndKey, row) -> {
          Unpacker record = new Unpacker(row);
          long deadline = ChangeWriter.unpackDeadline(record);
          StoredChunks chunks = chunksOf(storeId, record.varint());
          Bytes key = positionAndKey.slice(Long.BYTES, positionAndKey.length());
          visitor.visit(database, key, deadline, new StoredValue(record.rest(), chunks));
        });
  }

  private StoredChunks chunksOf(long storeId, long valueId) {
    return new StoredChunks() {
      @Override
      public Bytes get(long number) {
        try {
          return Bytes.wrap(requireNonNull(db.get(SnapshotKeys.chunk(storeId, valueId, number))));
        } catch (RocksDBException e) {
          throw Disk.failure(e);
        }
      }

      @Override
      public void forEach(BiConsumer<Long, Bytes> visitor) {
        byte[] first = SnapshotKeys.chunk(storeId, valueId, 0);
        forEachRow(
            Arrays.copyOf(first, first.length - Long.BYTES),
            (number, chunk) -> visitor.accept(new Unpacker(number).fixed64(), chunk));
      }
    };
  }

  /** Gives each row under a prefix, with the rest of its key. */
  private void forEachRow(byte[] prefix, BiConsumer<Bytes, Bytes> visitor) {
    try (RocksIterator rows = db.newIterator()) {
      for (rows.seek(prefix); rows.isValid(); rows.next()) {
        byte[] key = rows.key();
        if (Arrays.mismatch(prefix, key) != prefix.length) {
          break;
        }
        visitor.accept(Bytes.wrap(key).slice(prefix.length, key.length), Bytes.wrap(rows.value()));
      }
      rows.status();
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }
}
