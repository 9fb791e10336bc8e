package io.redoubt.server.wait;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys that clients watch. Each has a stamp, which is forgotten when the key changes, so a
 * transaction may run if its stamps are still here.
 *
 * <p>Stamps belong to no client, so nothing has to be undone when one leaves. Forgetting one early
 * is safe, as it only aborts a transaction. That is done to the oldest, to bound their memory.
 */
public final class Watches {
  static final long LIFETIME_MILLIS = 3_600_000;
  private static final int OVERHEAD_BYTES = 176;

  private final LongConsumer charge;

  /** In order of last use. */
  private final Map<Topic, Stamp> stamps = new LinkedHashMap<>();

  private long lastStamp;
  private long footprint;

  private record Stamp(long number, long usedAt) {}

  /** {@code charge} hears of each change in the memory taken. */
  public Watches(LongConsumer charge) {
    this.charge = charge;
  }

  /** Gives the key's stamp, which is never 0. {@code now} is steady time. */
  public long watch(int database, Bytes key, long now, long maxBytes) {
    Topic topic = Topic.key(database, key.copy());
    Stamp old = remove(topic);
    forgetOldestWhile(stamp -> footprint > maxBytes);
    Stamp stamp = new Stamp(old == null ? ++lastStamp : old.number(), now);
    add(topic, stamp);
    return stamp.number();
  }

  public boolean isUnchanged(int database, Bytes key, long stamp) {
    Stamp kept = stamps.get(Topic.key(database, key));
    return kept != null && kept.number() == stamp;
  }

  public void spoil(int database, Bytes key) {
    if (!stamps.isEmpty()) {
      remove(Topic.key(database, key));
    }
  }

  public void spoilIf(int database, Predicate<Bytes> which) {
    stamps.keySet().stream()
        .filter(topic -> topic.database() == database && which.test(topic.name()))
        .toList()
        .forEach(this::remove);
  }

  public void expire(long now) {
    forgetOldestWhile(stamp -> now - stamp.usedAt() > LIFETIME_MILLIS);
  }

  private void forgetOldestWhile(Predicate<Stamp> condition) {
    while (!stamps.isEmpty()) {
      Map.Entry<Topic, Stamp> oldest = stamps.entrySet().iterator().next();
      if (!condition.test(oldest.getValue())) {
        return;
      }
      remove(oldest.getKey());
    }
  }

  private void add(Topic topic, Stamp stamp) {
    stamps.put(topic, stamp);
    grow(OVERHEAD_BYTES + (long) topic.name().length());
  }

  private @Nullable Stamp remove(Topic topic) {
    Stamp removed = stamps.remove(topic);
    if (removed != null) {
      grow(-OVERHEAD_BYTES - (long) topic.name().length());
    }
    return removed;
  }

  private void grow(long bytes) {
    footprint += bytes;
    charge.accept(bytes);
  }

  /** Fixes the state as it is now, for another thread to write out as parts. */
  public Consumer<Consumer<Bytes>> capture() {
    List<Topic> topics = List.copyOf(stamps.keySet());
    List<Stamp> kept = List.copyOf(stamps.values());
    Bytes head = new Packer(20).varint(lastStamp).varint(topics.size()).toBytes();
    return parts -> {
      parts.accept(head);
      for (int i = 0; i < topics.size(); i++) {
        Packer out = new Packer(64).octet(topics.get(i).database()).sized(topics.get(i).name());
        parts.accept(out.varint(kept.get(i).number()).varint(kept.get(i).usedAt()).toBytes());
      }
    };
  }

  /** Fills an empty instance from the parts that {@link #capture} gave. */
  public void restore(Iterator<Bytes> parts) {
    Unpacker head = new Unpacker(parts.next());
    lastStamp = head.varint();
    for (long left = head.varint(); left > 0; left--) {
      Unpacker in = new Unpacker(parts.next());
      add(Topic.key(in.octet(), in.sized()), new Stamp(in.varint(), in.varint()));
    }
  }
}
