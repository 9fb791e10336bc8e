package io.redoubt.server.lock;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.wait.Topic;
import io.redoubt.server.wait.Waiters;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Who holds each lock of one group. Those who wait are among the group's {@link Waiters}.
 *
 * <p>Invariant: every grant carries a token above all earlier ones for its name. Tokens come from
 * one counter for the group, so a free lock leaves nothing behind.
 */
public final class LockTable {
  /** More would hold up the entry's commands. A lease that runs over is still safe. */
  private static final int MAX_EXPIRIES_PER_ENTRY = 4096;

  private final SteadyClock clock;
  private final Waiters waiters;
  private final LongConsumer charge;
  private final NavigableMap<Bytes, Holders> locks = new TreeMap<>();
  private final NavigableSet<Hold> byDeadline =
      new TreeSet<>(
          Comparator.comparingLong(Hold::deadline)
              .thenComparingLong(Hold::token)
              .thenComparing(Hold::name));
  private long lastToken;

  /** The holds of one lock. There is at least one, and all have the same limit. */
  private static final class Holders {
    final NavigableMap<Long, Hold> byToken = new TreeMap<>();
    final Map<Bytes, Hold> byOwner = new TreeMap<>();
    long permits;

    Hold oldest() {
      return byToken.firstEntry().getValue();
    }
  }

  /** {@code charge} hears of each change in the memory taken. */
  public LockTable(SteadyClock clock, Waiters waiters, LongConsumer charge) {
    this.clock = clock;
    this.waiters = waiters;
    this.charge = charge;
  }

  public int size() {
    return locks.size();
  }

  public @Nullable Hold find(Bytes name, long token) {
    Holders holders = locks.get(name);
    return holders == null ? null : holders.byToken.get(token);
  }

  public @Nullable Hold findOwnedBy(Bytes name, Bytes owner) {
    Holders holders = locks.get(name);
    return holders == null ? null : holders.byOwner.get(owner);
  }

  /** A view of the lock's holds, oldest first. */
  public Collection<Hold> holds(Bytes name) {
    Holders holders = locks.get(name);
    return holders == null ? List.of() : holders.byToken.values();
  }

  /** A view of the names of held locks, in order: all, or those after the given one. */
  public Collection<Bytes> namesAfter(@Nullable Bytes name) {
    return (name == null ? locks : locks.tailMap(name, false)).keySet();
  }

  public boolean hasRoom(Bytes name, Share share) {
    Holders holders = locks.get(name);
    return holders == null
        || (holders.oldest().share().limit() == share.limit()
            && share.permits() <= share.limit() - holders.permits);
  }

  /** The lock must have room, and the owner must not hold it. */
  public Hold grant(Bytes name, Bytes owner, Share share, long leaseMillis) {
    Hold hold = new Hold(name.copy(), owner.copy(), ++lastToken, share, leaseMillis, clock.now());
    add(hold);
    waiters.signal(new Topic(Topic.Kind.HOLDER, name));
    return hold;
  }

  public void renew(Hold hold, long leaseMillis) {
    replace(hold, hold.renewed(leaseMillis, clock.now()));
  }

  /** Gives a lock's only hold a token that is no lower, and puts all later tokens above it. */
  public void raise(Hold hold, long token) {
    raiseTokensAbove(token);
    replace(hold, hold.withToken(token));
    waiters.signal(new Topic(Topic.Kind.HOLDER, hold.name()));
  }

  public long lastToken() {
    return lastToken;
  }

  public void raiseTokensAbove(long token) {
    lastToken = Math.max(lastToken, token);
  }

  public void release(Hold hold) {
    remove(hold);
    // In this order, so that observers see the next holder rather than the gap before it.
    waiters.signal(new Topic(Topic.Kind.LOCK, hold.name()));
    waiters.signal(new Topic(Topic.Kind.HOLDER, hold.name()));
  }

  /** The hold's lease as of the last entry. A new leader starts every lease afresh. */
  public long millisLeft(Hold hold) {
    return Math.max(hold.renewedAt(), clock.termStart()) + hold.leaseMillis() - clock.now();
  }

  /** Ends the holds whose leases are over. */
  public void expire() {
    for (int i = 0; i < MAX_EXPIRIES_PER_ENTRY && !byDeadline.isEmpty(); i++) {
      Hold first = byDeadline.first();
      if (first.deadline() >= clock.now()) {
        return;
      }
      if (millisLeft(first) < 0) {
        release(first);
      } else {
        replace(first, first.renewed(first.leaseMillis(), clock.termStart()));
      }
    }
  }

  /** When {@link #expire} next has work, on the monotonic clock of the last entry's leader. */
  public long nextExpiryOnLeader() {
    return byDeadline.isEmpty()
        ? Long.MAX_VALUE
        : clock.onLeader(byDeadline.first().deadline() + 1);
  }

  private void replace(Hold hold, Hold next) {
    remove(hold);
    add(next);
  }

  private void add(Hold hold) {
    Holders holders = locks.computeIfAbsent(hold.name(), name -> new Holders());
    holders.byToken.put(hold.token(), hold);
    holders.byOwner.put(hold.owner(), hold);
    holders.permits += hold.share().permits();
    byDeadline.add(hold);
    charge.accept(Hold.footprint(hold.name(), hold.owner()));
  }

  private void remove(Hold hold) {
    Holders holders = requireNonNull(locks.get(hold.name()));
    holders.byToken.remove(hold.token());
    holders.byOwner.remove(hold.owner());
    holders.permits -= hold.share().permits();
    if (holders.byToken.isEmpty()) {
      locks.remove(hold.name());
    }
    byDeadline.remove(hold);
    charge.accept(-Hold.footprint(hold.name(), hold.owner()));
  }

  /** Fixes the state as it is now, for another thread to write out as parts. */
  public Consumer<Consumer<Bytes>> capture() {
    List<Hold> all = List.copyOf(byDeadline);
    Bytes head = new Packer(20).varint(lastToken).varint(all.size()).toBytes();
    return parts -> {
      parts.accept(head);
      all.forEach(hold -> parts.accept(hold.pack()));
    };
  }

  /** Fills an empty table from the parts that {@link #capture} gave. */
  public void restore(Iterator<Bytes> parts) {
    Unpacker head = new Unpacker(parts.next());
    lastToken = head.varint();
    for (long left = head.varint(); left > 0; left--) {
      add(Hold.unpack(parts.next()));
    }
  }
}
