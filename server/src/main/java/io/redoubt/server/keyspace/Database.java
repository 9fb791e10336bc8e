package io.redoubt.server.keyspace;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One database as commands see it: a key past its deadline is absent. Deadlines are Unix
 * milliseconds, and a key lives through the millisecond that its deadline names.
 */
public final class Database {
  public static final long NO_DEADLINE = Long.MAX_VALUE;

  /** Cursors of {@link #scan} are below {@code 1L << CURSOR_BITS}. */
  public static final int CURSOR_BITS = Long.numberOfTrailingZeros(Positions.END);

  final ItemStore store;
  private final Keyspace keyspace;
  private final int number;

  /** Receives a key. It must not change the database. */
  public interface Visitor {
    void visit(Bytes key, Value value, long deadline);
  }

  Database(Keyspace keyspace, int number, ItemStore store) {
    this.number = number;
    this.keyspace = keyspace;
    this.store = store;
  }

  /** As in Redis, this counts keys that have expired but have not been removed yet. */
  public long size() {
    return store.size();
  }

  /** The number of keys that have a deadline. */
  public long expiring() {
    return store.expiring();
  }

  public boolean contains(Bytes key) {
    return liveItem(key) != null;
  }

  /** The value, to read only. This does not count as a use of the key. */
  public @Nullable Value find(Bytes key) {
    Object item = liveItem(key);
    return item == null ? null : Items.value(item);
  }

  /** The value, to read only. Throws {@link WrongTypeException} if it has another type. */
  public <V extends Value> @Nullable V find(Bytes key, Class<V> type) {
    Value value = use(key);
    if (value != null && !type.isInstance(value)) {
      throw new WrongTypeException();
    }
    return type.cast(value);
  }

  /** As {@link #find(Bytes)}, but eviction hears that the key is in use. */
  public @Nullable Value use(Bytes key) {
    Object item = liveItem(key);
    if (item == null) {
      return null;
    }
    keyspace.accesses().touch(item);
    return Items.value(item);
  }

  /** How a key that is present has been used on this replica. */
  public Accesses.Use useOf(Bytes key) {
    Object item = requireNonNull(liveItem(key));
    return new Accesses.Use(
        keyspace.accesses().idleMillis(item), keyspace.accesses().frequency(item));
  }

  public void setUse(Bytes key, Accesses.Use use) {
    keyspace.accesses().stamp(requireNonNull(liveItem(key)), use.idleMillis(), use.frequency());
  }

  /** The value, to change. Pass the result of the change to {@link #update}. */
  public <V extends Value> @Nullable V edit(Bytes key, Class<V> type) {
    V value = find(key, type);
    if (value instanceof ChunkedValue) {
      return type.cast(Items.value(unshared(key, requireNonNull(liveItem(key)))));
    }
    return value;
  }

  /** {@link #NO_DEADLINE} if the key has none, or is absent. */
  public long deadline(Bytes key) {
    Object item = liveItem(key);
    return item == null ? NO_DEADLINE : Items.deadline(item);
  }

  /** The bytes that the key is charged, or 0 if it is absent. */
  public long footprint(Bytes key) {
    Object item = liveItem(key);
    return item == null ? 0 : Items.footprint(item);
  }

  /**
   * Stores a value that is new, or that {@link #edit} gave for this key. An empty collection
   * removes the key.
   */
  public void put(Bytes key, Value value, long deadline) {
    if (isEmpty(value)) {
      remove(key);
      return;
    }
    if (keyspace.notifier != null && !contains(key)) {
      announce(KeyEvent.NEW, key);
    }
    write(key, value, deadline);
    keyspace.observer.changed(number, key);
  }

  /** As {@link #put(Bytes, Value, long)}, and announces the event if a value was stored. */
  public void put(Bytes key, Value value, long deadline, KeyEvent event) {
    put(key, value, deadline);
    if (!isEmpty(value)) {
      announce(event, key);
    }
  }

  /** As {@link #put}, but the key counts as new even if it was there. */
  public void recreate(Bytes key, Value value, long deadline, KeyEvent event) {
    if (keyspace.notifier != null && contains(key)) {
      announce(KeyEvent.NEW, key);
    }
    put(key, value, deadline, event);
  }

  /** Stores the same content in another encoding. Nobody hears of it, so a WATCH holds. */
  public void reencode(Bytes key, Value value) {
    write(key, value, deadline(key));
  }

  private void write(Bytes key, Value value, long deadline) {
    long valueId = 0;
    if (value instanceof ChunkedValue) {
      valueId =
          stored(key) instanceof Items.Boxed boxed && boxed.value().equals(value)
              ? boxed.valueId()
              : keyspace.nextId();
    }
    store(key, value, deadline, valueId);
  }

  /** As {@link #put}, but the key keeps its deadline. The event comes before any removal's. */
  public void update(Bytes key, Value value, KeyEvent event) {
    if (isEmpty(value) && contains(key)) {
      announce(event, key);
    }
    put(key, value, deadline(key), event);
  }

  /** Publishes a keyspace notification, if it is asked for. */
  public void announce(KeyEvent event, Bytes key) {
    if (keyspace.notifier != null) {
      keyspace.notifier.announce(event, number, key);
    }
  }

  /** Gives a key that is present a deadline, or {@link #NO_DEADLINE}. */
  public void setDeadline(Bytes key, long deadline) {
    put(key, Items.value(unshared(key, requireNonNull(liveItem(key)))), deadline);
    announce(deadline == NO_DEADLINE ? KeyEvent.PERSIST : KeyEvent.EXPIRE, key);
  }

  /** Tells whether the key was present. */
  public boolean remove(Bytes key) {
    return remove(key, KeyEvent.DEL);
  }

  public boolean remove(Bytes key, KeyEvent event) {
    Object item = liveItem(key);
    if (item != null) {
      discard(key, item, event);
    }
    return item != null;
  }

  public void removeIfExpired(Bytes key) {
    liveItem(key);
  }

  /** Gives a key that is present another name, in constant time. It keeps its deadline. */
  public void rename(Bytes key, Bytes newKey) {
    Object item = unshared(key, requireNonNull(liveItem(key)));
    removeIfExpired(newKey);
    unlink(key, item);
    store(newKey, Items.value(item), Items.deadline(item), valueId(item));
    keyspace.observer.changed(number, newKey);
    announce(KeyEvent.NEW, newKey);
    announce(KeyEvent.RENAME_FROM, key);
    announce(KeyEvent.RENAME_TO, newKey);
  }

  /**
   * Visits about {@code count} keys from a cursor on. A key that is present from the first call to
   * the last is visited exactly once, on whichever replicas the calls run.
   *
   * @param cursor 0 to begin
   * @return the next cursor, or 0 at the end
   */
  public long scan(long cursor, long count, Visitor visitor) {
    var walker =
        new ItemStore.Walker() {
          long left = count;
          long last = -1;
          long next = 0;

          @Override
          public boolean visit(long position, Object item) {
            // A cursor cannot point between keys that share a position.
            if (left-- <= 0 && position != last) {
              next = position;
              return false;
            }
            last = position;
            visitIfAlive(item, visitor);
            return true;
          }
        };
    store.walk(cursor, walker);
    return walker.next;
  }

  public void forEachInSlot(int slot, Visitor visitor) {
    int table = slot / Positions.SLOTS_PER_TABLE;
    store.walk(
        Positions.at(table, 0),
        (position, item) -> {
          if (Slots.of(Items.key(item)) == slot) {
            visitIfAlive(item, visitor);
          }
          return Positions.table(position) == table;
        });
  }

  /** Visits expired keys too, so that the result does not depend on any clock. */
  public void forEachStored(Visitor visitor) {
    store.walk(
        0,
        (position, item) -> {
          visitor.visit(Items.key(item), Items.value(item), Items.deadline(item));
          return true;
        });
  }

  /** The first living key after a random place in a random table. */
  public @Nullable Bytes randomKey(RandomGenerator random) {
    int[] tables =
        IntStream.range(0, Positions.TABLES).filter(n -> store.table(n) != null).toArray();
    if (tables.length == 0) {
      return null;
    }
    long start = Positions.at(tables[random.nextInt(tables.length)], random.nextInt(KeyTable.END));
    List<Bytes> found = new ArrayList<>(1);
    ItemStore.Walker first = (position, item) -> isDead(item) || !found.add(Items.key(item));
    store.walk(start, first);
    if (found.isEmpty()) {
      store.walk(0, first);
    }
    return found.isEmpty() ? null : found.get(0);
  }

  /** Removes whatever has expired at a position that an {@link ExpirySweep} found. */
  public void removeExpiredAt(long position) {
    store.itemsAt(position).stream()
        .filter(this::isDead)
        .forEach(item -> expire(Items.key(item), item));
  }

  private void expire(Bytes key, Object item) {
    discard(key, item, KeyEvent.EXPIRED);
    keyspace.expiredKeys++;
  }

  /** Evicts what the policy allows at a position that a {@link VictimSweep} picked. */
  public void evictAt(long position, EvictionPolicy policy) {
    List<Object> victims =
        store.itemsAt(position).stream()
            .filter(item -> policy.allows(Items.deadline(item)))
            .toList();
    victims.forEach(item -> discard(Items.key(item), item, KeyEvent.EVICTED));
    keyspace.evictedKeys += victims.size();
  }

  /** Stores a key from a snapshot, where {@code valueId} names its chunks. */
  public void restore(Bytes key, Value value, long deadline, long valueId) {
    store(key, value, deadline, valueId);
  }

  private void visitIfAlive(Object item, Visitor visitor) {
    if (!isDead(item)) {
      visitor.visit(Items.key(item), Items.value(item), Items.deadline(item));
    }
  }

  /** Whether the key is there, even if past its deadline. */
  boolean stores(Bytes key) {
    return stored(key) != null;
  }

  private @Nullable Object stored(Bytes key) {
    return store.find(keyspace.positions.of(key), key);
  }

  private @Nullable Object liveItem(Bytes key) {
    Object item = stored(key);
    if (item == null || !isDead(item)) {
      return item;
    }
    if (keyspace.isApplying()) {
      expire(key, item);
    }
    return null;
  }

  private boolean isDead(Object item) {
    long deadline = Items.deadline(item);
    if (deadline == NO_DEADLINE || deadline >= keyspace.now()) {
      return false;
    }
    if (deadline >= keyspace.logTime() && !keyspace.isReadingReplica()) {
      throw new AheadOfLogException();
    }
    return true;
  }

  /** The key's item, with a value that no snapshot is reading. */
  private Object unshared(Bytes key, Object item) {
    if (item instanceof Items.Boxed boxed && boxed.epoch() != keyspace.epoch()) {
      return store(key, boxed.value().fork(), Items.deadline(item), boxed.valueId());
    }
    return item;
  }

  private Object store(Bytes key, Value value, long deadline, long valueId) {
    keyspace.requireApplying();
    Object item =
        value instanceof ChunkedValue chunked
            ? Items.boxed(key, deadline, chunked, valueId, keyspace.epoch())
            : Items.packed(key, deadline, value);
    long before = store.footprint();
    Object replaced = store.put(keyspace.positions.of(key), key, item);
    keyspace.accesses().stored(item, replaced);
    keyspace.changed(key, store.footprint() - before);
    if (replaced != null && valueId(replaced) != valueId) {
      dropChunks(replaced);
    }
    return item;
  }

  private void discard(Bytes key, Object item, KeyEvent event) {
    unlink(key, item);
    dropChunks(item);
    announce(event, key);
  }

  private void unlink(Bytes key, Object item) {
    keyspace.changed(key, -Items.footprint(item));
    store.remove(keyspace.positions.of(key), key, item);
    keyspace.observer.changed(number, key);
  }

  private void dropChunks(Object item) {
    if (item instanceof Items.Boxed boxed && keyspace.isSaved(boxed.valueId())) {
      store.dropChunks(boxed.valueId());
    }
  }

  private static boolean isEmpty(Value value) {
    return value instanceof CollectionValue collection && collection.size() == 0;
  }

  private static long valueId(Object item) {
    return item instanceof Items.Boxed boxed ? boxed.valueId() : 0;
  }
}
