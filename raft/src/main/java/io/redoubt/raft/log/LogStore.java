package io.redoubt.raft.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * The logs of all groups in one RocksDB, so that one fsync serves them all.
 *
 * <p>Each group's entries have a column family, where keys only rise: compaction moves its files
 * without rewriting them, and truncation deletes whole files. The default family holds the rest.
 */
public final class LogStore implements AutoCloseable {
  private static final long MARK_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

  private static final int WRITE_AHEAD_BYTES = 12 << 20;

  /** No group has this key, since theirs start with a name. */
  private static final byte[] PRIMER_KEY = {0};

  private final DBOptions dbOptions =
      new DBOptions()
          // A write-ahead file that is reused does not grow, which halves the cost of an fsync.
          .setRecycleLogFileNum(8)
          .setWalRecoveryMode(WALRecoveryMode.PointInTimeRecovery)
          .setMaxTotalWalSize(WRITE_AHEAD_BYTES)
          .setAllowConcurrentMemtableWrite(false)
          .setEnableWriteThreadAdaptiveYield(false)
          .setAvoidUnnecessaryBlockingIO(true)
          .setMaxOpenFiles(512)
          .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
          .setStatsDumpPeriodSec(0)
          .setKeepLogFileNum(2);
  private final ColumnFamilyOptions familyOptions =
      new ColumnFamilyOptions()
          .setWriteBufferSize(4 << 20)
          .setMaxWriteBufferNumber(12)
          .setCompressionType(CompressionType.LZ4_COMPRESSION)
          .setLevel0FileNumCompactionTrigger(1)
          .setNumLevels(2)
          .setTableFormatConfig(new BlockBasedTableConfig().setBlockSize(32 << 10));
  private final WriteOptions synced = new WriteOptions().setSync(true);
  private final Map<String, ColumnFamilyHandle> families = new HashMap<>();
  private final RocksDB db;
  private final DurableMark mark;
  private volatile long markedAtNanos = System.nanoTime();
  private volatile LongConsumer onSynced = nanos -> {};

  /** Fills a batch. */
  interface Edit {
    void addTo(WriteBatch batch) throws RocksDBException;
  }

  /** Makes an empty store with a log for each group, in place of any that was left half made. */
  public static void create(Path directory, List<String> groups) throws IOException {
    Files.createDirectories(directory);
    try (Options options = new Options().setCreateIfMissing(true)) {
      RocksDB.destroyDB(directory.toString(), options);
      try (RocksDB created = RocksDB.open(options, directory.toString())) {
        for (String group : groups) {
          created.createColumnFamily(new ColumnFamilyDescriptor(group.getBytes(UTF_8))).close();
        }
      }
    } catch (RocksDBException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Opens a store, and throws if it is missing or has lost anything that it had synced. */
  public LogStore(Path directory) throws IOException {
    List<ColumnFamilyHandle> handles = new ArrayList<>();
    try (Options options = new Options()) {
      List<byte[]> names = RocksDB.listColumnFamilies(options, directory.toString());
      if (names.isEmpty()) {
        throw new IOException("it is missing or unreadable");
      }
      List<ColumnFamilyDescriptor> descriptors =
          names.stream().map(name -> new ColumnFamilyDescriptor(name, familyOptions)).toList();
      db = RocksDB.open(dbOptions, directory.toString(), descriptors, handles);
      for (int i = 0; i < names.size(); i++) {
        families.put(new String(names.get(i), UTF_8), handles.get(i));
      }
    } catch (RocksDBException e) {
      throw new IOException(e.getMessage(), e);
    }
    mark = new DurableMark(directory.resolve("DURABLE"));
    if (db.getLatestSequenceNumber() < mark.sequence()) {
      close();
      throw new IOException("it has lost writes that were synced");
    }
    prime();
  }

  /**
   * Makes the two write-ahead files that will take turns. Small entries would otherwise spend hours
   * in files that still grow. RocksDB reuses only files that it has filled since it was opened.
   */
  private void prime() throws IOException {
    byte[] filler = new byte[WRITE_AHEAD_BYTES];
    try (FlushOptions wait = new FlushOptions().setWaitForFlush(true)) {
      for (int file = 0; file < 2; file++) {
        write(
            batch -> {
              batch.putLogData(filler);
              batch.delete(PRIMER_KEY);
            });
        db.flush(wait);
      }
    } catch (RocksDBException e) {
      throw new IOException(e.getMessage(), e);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The log of a group that the store was created with. Call this once for each group. */
  public GroupLog group(String name) throws IOException {
    ColumnFamilyHandle entries = families.get(name);
    if (entries == null) {
      throw new IOException("the log of group " + name + " is missing");
    }
    return new GroupLog(this, db, entries, name);
  }

  /** The listener hears, on the writing thread, how many nanoseconds each synced write took. */
  public void onSynced(LongConsumer listener) {
    onSynced = listener;
  }

  /** Writes atomically, and returns once the batch is on disk. Concurrent writes share a sync. */
  void write(Edit edit) {
    try (WriteBatch batch = new WriteBatch()) {
      edit.addTo(batch);
      long start = System.nanoTime();
      db.write(synced, batch);
      long now = System.nanoTime();
      onSynced.accept(now - start);
      if (now - markedAtNanos > MARK_INTERVAL_NANOS) {
        markedAtNanos = now;
        mark.raiseTo(db.getLatestSequenceNumber());
      }
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    try (mark) {
      mark.raiseTo(db.getLatestSequenceNumber());
    } finally {
      families.values().forEach(ColumnFamilyHandle::close);
      db.close();
      synced.close();
      familyOptions.close();
      dbOptions.close();
    }
  }
}
