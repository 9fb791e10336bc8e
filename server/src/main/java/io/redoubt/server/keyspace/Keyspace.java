package io.redoubt.server.keyspace;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.server.value.SipHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The 16 databases of one group, and the time at which commands see them.
 *
 * <p>The group's lock guards this class and all that it hands out, except {@link Changes}.
 */
public final class Keyspace {
  /** Call {@link #prefetch} once for each run of this many commands. */
  public static final int PREFETCH_COMMANDS = 32;

  final Positions positions;
  long evictedKeys;
  long expiredKeys;
  KeyObserver observer = KeyObserver.NONE;

  /** Null while no event is published, so that a write pays only for this check. */
  @Nullable Notifier notifier;

  private final SipHash hasher;
  private final Accesses accesses = new Accesses();
  private final Prefetcher prefetcher;
  private final Database[] databases = new Database[Invocation.DATABASES];
  private final long[] slotChangedAt = new long[Slots.COUNT];
  private List<Long> droppedStoreIds = new ArrayList<>();
  private long allChangedAt;
  private long footprint;
  private long footprintBesideKeys;
  private long lastId;
  private long lastSavedId;
  private long epoch;
  private long logIndex;
  private long logTime;
  private long now;
  private boolean applying;
  private boolean readingReplica;

  /** Most reads never need the time, and asking for it costs a tenth of one. */
  private @Nullable LongSupplier unreadClock;

  /**
   * What a snapshot needs besides the keys.
   *
   * @param storeIds the store behind each database
   * @param lastId the last id given to a store or a value
   * @param keys the number of keys, to check a restore by
   */
  public record Layout(List<Long> storeIds, long lastId, long keys) {
    public static final Layout EMPTY =
        new Layout(
            LongStream.rangeClosed(1, Invocation.DATABASES).boxed().toList(),
            Invocation.DATABASES,
            0);
  }

  /** Creates empty databases. To restore, fill them by {@link Database#restore}. */
  public Keyspace(SipHash hasher, Layout layout) {
    this.hasher = hasher;
    positions = new Positions(hasher);
    prefetcher = new Prefetcher(positions, databases);
    lastId = layout.lastId();
    Arrays.setAll(databases, i -> new Database(this, i, new ItemStore(layout.storeIds().get(i))));
  }

  public void observeWith(KeyObserver keyObserver) {
    observer = keyObserver;
  }

  /** From now on, the publisher gets the channel and payload of each event that is asked for. */
  public void publishEvents(EventFilter filter, BiConsumer<Bytes, Bytes> publisher) {
    notifier = filter.has('K') || filter.has('E') ? new Notifier(filter, publisher) : null;
  }

  /** Commands may now change keys, and expire those they meet. */
  public void beginEntry(long index, long time) {
    logIndex = index;
    logTime = time;
    accesses.advanceTo(time);
    now = time;
    unreadClock = null;
    applying = true;
  }

  /** Commands may now only read, at a local time that can be ahead of the log's. */
  public void beginRead(LongSupplier localTime) {
    unreadClock = localTime;
    applying = false;
  }

  /** As {@link #beginRead}, for a read that may be stale, and so never waits for the log. */
  public void beginReplicaRead(LongSupplier localTime) {
    beginRead(localTime);
    readingReplica = true;
  }

  boolean isReadingReplica() {
    return readingReplica;
  }

  /** Ends an entry or a read. */
  public void end() {
    applying = false;
    readingReplica = false;
    positions.forget();
  }

  /** The time of the running command, in Unix milliseconds. */
  public long now() {
    if (unreadClock != null) {
      now = Math.max(logTime, unreadClock.getAsLong());
      unreadClock = null;
    }
    return now;
  }

  public long logTime() {
    return logTime;
  }

  public long logIndex() {
    return logIndex;
  }

  public SipHash hasher() {
    return hasher;
  }

  public Accesses accesses() {
    return accesses;
  }

  /** Since this replica last loaded a snapshot. */
  public long evictedKeys() {
    return evictedKeys;
  }

  /** Since this replica last loaded a snapshot. */
  public long expiredKeys() {
    return expiredKeys;
  }

  public boolean hasVictimFor(EvictionPolicy policy) {
    return Arrays.stream(databases).anyMatch(policy::hasVictimIn);
  }

  public Database database(int number) {
    return databases[number];
  }

  /** Brings into the processor's cache what the next commands, from {@code from} on, will need. */
  public void prefetch(List<Invocation> commands, int from) {
    prefetcher.run(commands, from);
  }

  public int slotOf(Bytes key) {
    return positions.slotOf(key);
  }

  /** The slot has not changed after this log index. */
  public long slotChangedAt(int slot) {
    return Math.max(slotChangedAt[slot], allChangedAt);
  }

  public long size() {
    long size = 0;
    for (Database database : databases) {
      size += database.size();
    }
    return size;
  }

  /** The bytes that the group's state is charged. */
  public long footprint() {
    return footprint;
  }

  /** The part of {@link #footprint} that is for locks, waiters and the like. */
  public long footprintBesideKeys() {
    return footprintBesideKeys;
  }

  /** For state that has a bound of its own, and must not use up the room of locks. */
  public void charge(long growth) {
    footprint += growth;
  }

  public void chargeBesideKeys(long growth) {
    footprint += growth;
    footprintBesideKeys += growth;
  }

  /** What is held only to tell the next snapshot of removed keys. It differs among replicas. */
  public long removedKeyBytes() {
    long bytes = 0;
    for (Database database : databases) {
      bytes += database.store.removedKeyBytes();
    }
    return bytes;
  }

  public void flush(int number) {
    Database old = databases[number];
    ItemStore dropped = old.store;
    if (isSaved(dropped.id)) {
      droppedStoreIds.add(dropped.id);
    }
    databases[number] = new Database(this, number, new ItemStore(nextId()));
    changedAll(-dropped.footprint());
    observer.replaced(number, old::stores);
  }

  public void swap(int first, int second) {
    Database swapped = databases[first];
    databases[first] = new Database(this, first, databases[second].store);
    databases[second] = new Database(this, second, swapped.store);
    changedAll(0);
    if (first != second) {
      Predicate<Bytes> inEither =
          key -> databases[first].stores(key) || databases[second].stores(key);
      observer.replaced(first, inEither);
      observer.replaced(second, inEither);
    }
  }

  /** Hands over what changed since the last call, and starts a new epoch. */
  public Changes takeChanges() {
    List<Long> storeIds = Arrays.stream(databases).map(database -> database.store.id).toList();
    Changes changes =
        new Changes(
            new Layout(storeIds, lastId, size()),
            droppedStoreIds,
            Arrays.stream(databases).map(database -> database.store.takeChanges()).toList());
    droppedStoreIds = new ArrayList<>();
    lastSavedId = lastId;
    epoch++;
    return changes;
  }

  /** Declares that a snapshot already holds all the keys, as of the entry last begun. */
  public void markRestored() {
    takeChanges();
    changedAll(0);
    end();
  }

  void changed(Bytes key, long footprintGrowth) {
    requireApplying();
    slotChangedAt[positions.slotOf(key)] = logIndex;
    footprint += footprintGrowth;
  }

  private void changedAll(long footprintGrowth) {
    requireApplying();
    allChangedAt = logIndex;
    footprint += footprintGrowth;
  }

  void requireApplying() {
    if (!applying) {
      throw new IllegalStateException("a read tried to change the keyspace");
    }
  }

  public boolean isApplying() {
    return applying;
  }

  long nextId() {
    return ++lastId;
  }

  boolean isSaved(long id) {
    return id <= lastSavedId;
  }

  long epoch() {
    return epoch;
  }
}
