package io.redoubt.server.snapshot;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.raft.log.Disk;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.value.SipHash;
import io.redoubt.server.value.ValueCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/**
 * A group's working RocksDB, which holds its state as of the last snapshot.
 *
 * <p>Taking a snapshot writes what changed since then, and links the database's files into the
 * snapshot's directory. So each snapshot is whole, yet costs only its changes. The working database
 * is never trusted after a restart: it is made again from the snapshot.
 */
public final class SnapshotStore implements AutoCloseable {
  private static final int VERSION = 1;

  private final Path directory;
  private final SipHash hasher;
  private final Options options =
      new Options()
          .setCreateIfMissing(true)
          // Reads each new file back, so a bad one is found before the log is cut.
          .setParanoidFileChecks(true)
          .setCompressionType(CompressionType.LZ4_COMPRESSION)
          .setWriteBufferSize(32 << 20)
          .setTableFormatConfig(
              new BlockBasedTableConfig().setBlockSize(64 << 10).setNoBlockCache(true))
          .setAllowConcurrentMemtableWrite(false)
          .setAllowFAllocate(false)
          .setMaxManifestFileSize(1 << 20)
          .setMaxOpenFiles(256)
          .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
          .setStatsDumpPeriodSec(0)
          .setKeepLogFileNum(2);
  private @Nullable RocksDB db;
  private boolean closed;

  /** {@code directory} must be on the same file system as the snapshots. */
  public SnapshotStore(Path directory, SipHash hasher) {
    this.directory = directory;
    this.hasher = hasher;
  }

  /** Adds a capture to the one before it. After a failure, no later one may be added. */
  public synchronized void add(Machine.Capture capture) throws IOException {
    try (ChangeWriter writer = new ChangeWriter(working())) {
      capture.keys().writeTo(writer);
      writer.putRest(VERSION, capture.rest());
      writer.flush();
    } catch (RocksDBException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Leaves all that was added in the empty {@code target}. A failure loses none of it. */
  public synchronized void checkpoint(Path target) throws IOException {
    try (Checkpoint checkpoint = Checkpoint.create(working())) {
      // A checkpoint flushes the memtables first, and insists on making its directory.
      Files.delete(target);
      checkpoint.createCheckpoint(target.toString());
    } catch (RocksDBException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private RocksDB working() throws IOException, RocksDBException {
    if (closed) {
      throw new IOException("the node is stopping");
    }
    return db == null ? reopen(List.of()) : db;
  }

  /** Builds the machine that a snapshot holds. Later captures must come from that machine. */
  public synchronized Machine load(Path snapshot) throws IOException {
    try {
      RocksDB working = reopen(Disk.list(snapshot));
      byte[] header = working.get(SnapshotKeys.header());
      if (header == null) {
        throw new IOException("the snapshot in " + snapshot + " is incomplete");
      }
      Unpacker in = new Unpacker(Bytes.wrap(header));
      if (in.octet() != VERSION) {
        throw new IOException("the snapshot in " + snapshot + " was written by a newer Redoubt");
      }
      List<Bytes> parts = new ArrayList<>();
      for (long count = in.varint(); parts.size() < count; ) {
        parts.add(Bytes.wrap(requireNonNull(working.get(SnapshotKeys.part(parts.size())))));
      }
      return Machine.restore(
          hasher, parts.iterator(), (database, storeId) -> loadStore(working, storeId, database));
    } catch (RocksDBException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void loadStore(RocksDB source, long storeId, Database database) {
    Map<Long, Map<Long, Bytes>> chunksByValue = new HashMap<>();
    try (ReadOptions scan = new ReadOptions().setReadaheadSize(2 << 20);
        RocksIterator rows = source.newIterator(scan)) {
      for (rows.seek(SnapshotKeys.store(storeId)); rows.isValid(); rows.next()) {
        Unpacker key = new Unpacker(Bytes.wrap(rows.key()));
        if (key.fixed64() != storeId) {
          break;
        }
        boolean isChunk = key.octet() == SnapshotKeys.CHUNK;
        long valueIdOrPosition = key.fixed64();
        Bytes row = Bytes.wrap(rows.value());
        if (isChunk) {
          chunksByValue
              .computeIfAbsent(valueIdOrPosition, id -> new TreeMap<>())
              .put(key.fixed64(), row);
        } else {
          Unpacker record = new Unpacker(row);
          long deadline = ChangeWriter.unpackDeadline(record);
          long valueId = record.varint();
          Map<Long, Bytes> chunks =
              Objects.requireNonNullElse(chunksByValue.remove(valueId), Map.of());
          database.restore(
              key.rest(), ValueCodec.unpack(record, chunks, hasher), deadline, valueId);
        }
      }
      // A block that fails its checksum ends the loop early, and shows only here.
      rows.status();
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }

  private RocksDB reopen(List<Path> files) throws IOException, RocksDBException {
    closeDatabase();
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    Files.createDirectories(directory);
    for (Path file : files) {
      Path copy = directory.resolve(file.getFileName());
      // Table files never change, so they can be shared. RocksDB writes to the others.
      if (file.toString().endsWith(".sst")) {
        Files.createLink(copy, file);
      } else {
        Files.copy(file, copy);
      }
    }
    db = RocksDB.open(options, directory.toString());
    return db;
  }

  private void closeDatabase() {
    if (db != null) {
      db.close();
      db = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    closeDatabase();
    options.close();
  }
}
