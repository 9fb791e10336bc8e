package io.redoubt.raft.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;

/**
 * One group's entries, term and vote. Every change is atomic, and synced before it returns. Disk
 * trouble is an {@link UncheckedIOException}.
 *
 * <p>One thread changes the entries; any may read them.
 */
public final class GroupLog {
  private static final byte FIRST_INDEX = 'f';
  private static final byte VOTE = 'v';
  private static final byte MEMBERSHIP = 'm';
  private static final byte[] NOTHING = {};

  private final LogStore store;
  private final RocksDB db;
  private final ColumnFamilyHandle entries;
  private final byte[] prefix;

  // Entries below the first index may linger on disk until their file is deleted.
  private volatile long firstIndex;
  private volatile long lastIndex;
  private volatile Vote vote;

  /** The newest term seen, and who got this node's vote in it: nobody if empty. */
  public record Vote(long term, String candidate) {}

  /** An entry to append. Membership entries are also listed apart, to be found at start-up. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Entry(long index, byte[] bytes, boolean membership) {}

  GroupLog(LogStore store, RocksDB db, ColumnFamilyHandle entries, String group) {
    this.store = store;
    this.db = db;
    this.entries = entries;
    this.prefix = (group + "/").getBytes(UTF_8);
    try (RocksIterator last = db.newIterator(entries)) {
      byte[] first = db.get(key(FIRST_INDEX, 0));
      firstIndex = first == null ? 1 : Longs.fromByteArray(first);
      last.seekToLast();
      last.status();
      lastIndex = Math.max(firstIndex - 1, last.isValid() ? Longs.fromByteArray(last.key()) : 0);
      byte[] voted = db.get(key(VOTE, 0));
      vote = voted == null ? new Vote(0, "") : decodeVote(ByteBuffer.wrap(voted));
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }

  public long firstIndex() {
    return firstIndex;
  }

  /** One below {@link #firstIndex} when the log is empty. */
  public long lastIndex() {
    return lastIndex;
  }

  public Vote vote() {
    return vote;
  }

  public void save(Vote newVote) {
    byte[] candidate = newVote.candidate().getBytes(UTF_8);
    ByteBuffer value = ByteBuffer.allocate(Long.BYTES + candidate.length);
    store.write(
        batch -> batch.put(key(VOTE, 0), value.putLong(newVote.term()).put(candidate).array()));
    vote = newVote;
  }

  public byte @Nullable [] read(long index) {
    try {
      return index < firstIndex ? null : db.get(entries, Longs.toByteArray(index));
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }

  /** The indexes of the membership entries, in order. */
  public List<Long> membershipIndexes() {
    List<Long> indexes = new ArrayList<>();
    byte[] end = key(MEMBERSHIP, Long.MAX_VALUE);
    try (RocksIterator keys = db.newIterator()) {
      keys.seek(key(MEMBERSHIP, firstIndex));
      for (; keys.isValid() && Arrays.compareUnsigned(keys.key(), end) < 0; keys.next()) {
        indexes.add(ByteBuffer.wrap(keys.key()).getLong(prefix.length + 1));
      }
      keys.status();
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
    return indexes;
  }

  public void append(List<Entry> added) {
    store.write(
        batch -> {
          for (Entry entry : added) {
            batch.put(entries, Longs.toByteArray(entry.index()), entry.bytes());
            if (entry.membership()) {
              batch.put(key(MEMBERSHIP, entry.index()), NOTHING);
            }
          }
        });
    lastIndex = added.get(added.size() - 1).index();
  }

  /** Forgets the entries below an index, and deletes the files that hold no others. */
  public void dropBefore(long index) {
    store.write(batch -> startAt(index, batch));
    firstIndex = index;
    lastIndex = Math.max(lastIndex, index - 1);
    try {
      db.deleteFilesInRanges(
          entries, List.of(Longs.toByteArray(0), Longs.toByteArray(index)), false);
    } catch (RocksDBException e) {
      throw Disk.failure(e);
    }
  }

  public void dropAfter(long index) {
    store.write(batch -> deleteFrom(index + 1, batch));
    lastIndex = Math.min(lastIndex, index);
  }

  /** Empties the log, which goes on at {@code nextIndex}. */
  public void reset(long nextIndex) {
    store.write(
        batch -> {
          deleteFrom(nextIndex, batch);
          startAt(nextIndex, batch);
        });
    firstIndex = nextIndex;
    lastIndex = nextIndex - 1;
  }

  private void startAt(long index, WriteBatch batch) throws RocksDBException {
    batch.put(key(FIRST_INDEX, 0), Longs.toByteArray(index));
    for (long membership : membershipIndexes()) {
      if (membership < index) {
        batch.delete(key(MEMBERSHIP, membership));
      }
    }
  }

  private void deleteFrom(long index, WriteBatch batch) throws RocksDBException {
    if (index <= lastIndex) {
      batch.deleteRange(entries, Longs.toByteArray(index), Longs.toByteArray(lastIndex + 1));
      batch.deleteRange(key(MEMBERSHIP, index), key(MEMBERSHIP, lastIndex + 1));
    }
  }

  private byte[] key(byte kind, long index) {
    return ByteBuffer.allocate(prefix.length + 1 + Long.BYTES)
        .put(prefix)
        .put(kind)
        .putLong(index)
        .array();
  }

  private static Vote decodeVote(ByteBuffer value) {
    return new Vote(value.getLong(), UTF_8.decode(value).toString());
  }
}
