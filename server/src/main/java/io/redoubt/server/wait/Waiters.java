package io.redoubt.server.wait;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Unpacker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A group's parked commands, in order of arrival for each topic, and the topics that have changed.
 *
 * <p>Invariant: between commands no topic is marked as changed and no waiter as dismissed, so
 * snapshots leave the marks out.
 */
public final class Waiters {
  private final LongConsumer charge;

  /** Waiters that are away are left out, and get their places back by their tickets. */
  private final NavigableMap<Topic, NavigableMap<Long, Waiter>> queues = new TreeMap<>();

  private final NavigableMap<Long, Party> parties = new TreeMap<>();

  /** In order of change, and without repeats. */
  private final Set<Topic> changed = new LinkedHashSet<>();

  private final Set<Topic> postponed = new LinkedHashSet<>();
  private final Deque<Waiter> dismissed = new ArrayDeque<>();
  private long lastTicket;
  private int size;

  /** The waiters of one session. There is at least one. */
  private static final class Party {
    final NavigableMap<Long, Waiter> waiters = new TreeMap<>();
    Presence presence = Presence.PRESENT;
  }

  /** {@code charge} hears of each change in the memory taken. */
  public Waiters(LongConsumer charge) {
    this.charge = charge;
  }

  /** Parks a command, and gives its ticket. It copies what it keeps. */
  public long park(
      long session, long since, int database, Args args, List<Topic> topics, Reply onTimeout) {
    Args kept = Args.of(args.from(0).stream().map(Bytes::copy).toList());
    List<Topic> keptTopics = topics.stream().distinct().map(Topic::copy).toList();
    add(new Waiter(++lastTicket, session, since, database, kept, keptTopics, onTimeout));
    return lastTicket;
  }

  private void add(Waiter waiter) {
    Party party = parties.computeIfAbsent(waiter.session(), id -> new Party());
    party.waiters.put(waiter.ticket(), waiter);
    if (party.presence != Presence.AWAY) {
      enqueue(waiter);
    }
    size++;
    charge.accept(waiter.footprint());
  }

  private void enqueue(Waiter waiter) {
    for (Topic topic : waiter.topics()) {
      queues.computeIfAbsent(topic, t -> new TreeMap<>()).put(waiter.ticket(), waiter);
    }
  }

  /** Those behind the waiter may now have their turn. */
  private void dequeue(Waiter waiter) {
    for (Topic topic : waiter.topics()) {
      Map<Long, Waiter> queue = requireNonNull(queues.get(topic));
      queue.remove(waiter.ticket());
      if (queue.isEmpty()) {
        queues.remove(topic);
      } else if (topic.kind().isInTurn()) {
        changed.add(topic);
      }
    }
  }

  public @Nullable Waiter find(long session, long ticket) {
    Party party = parties.get(session);
    return party == null ? null : party.waiters.get(ticket);
  }

  public void remove(Waiter waiter) {
    Party party = requireNonNull(parties.get(waiter.session()));
    party.waiters.remove(waiter.ticket());
    if (party.waiters.isEmpty()) {
      parties.remove(waiter.session());
    }
    if (party.presence != Presence.AWAY) {
      dequeue(waiter);
    }
    size--;
    charge.accept(-waiter.footprint());
  }

  /** Says that these waiters should time out, once the present command is over. */
  public void dismissIf(Predicate<Waiter> which) {
    parties
        .values()
        .forEach(party -> party.waiters.values().stream().filter(which).forEach(dismissed::add));
  }

  public @Nullable Waiter takeDismissed() {
    return dismissed.poll();
  }

  public void removeAllOf(long session) {
    Party party = parties.get(session);
    if (party != null) {
      List.copyOf(party.waiters.values()).forEach(this::remove);
    }
  }

  /** Says that the topic's waiters should be run again, once the present command is over. */
  public void signal(Topic topic) {
    if (queues.containsKey(topic)) {
      changed.add(topic);
    }
  }

  /** Signals a write to a key. */
  public void signalKey(int database, Bytes key) {
    if (!queues.isEmpty()) {
      Topic.Kind.OF_KEYS.forEach(kind -> signal(new Topic(kind, database, key)));
    }
  }

  public void signalKeysOf(int database) {
    for (Topic.Kind kind : Topic.Kind.OF_KEYS) {
      Topic first = new Topic(kind, database, Bytes.EMPTY);
      changed.addAll(queues.subMap(first, new Topic(kind, database + 1, Bytes.EMPTY)).keySet());
    }
  }

  /** The topic's first waiter could have what it waits for, but not yet. */
  public void postpone(Topic topic) {
    postponed.add(topic.copy());
  }

  public boolean hasPostponed() {
    return !postponed.isEmpty();
  }

  public void signalPostponed() {
    if (hasPostponed()) {
      postponed.forEach(this::signal);
      postponed.clear();
    }
  }

  public @Nullable Topic takeChanged() {
    if (changed.isEmpty()) {
      return null;
    }
    Topic first = changed.iterator().next();
    changed.remove(first);
    return first;
  }

  /** The first waiter for the topic that is not away, and has a ticket above the given one. */
  public @Nullable Waiter next(Topic topic, long ticket) {
    NavigableMap<Long, Waiter> queue = queues.get(topic);
    Map.Entry<Long, Waiter> next = queue == null ? null : queue.higherEntry(ticket);
    return next == null ? null : next.getValue();
  }

  /** The topic's waiters, less those that are away. */
  public int count(Topic topic) {
    return queues.getOrDefault(topic, Collections.emptyNavigableMap()).size();
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return parties.isEmpty();
  }

  /** The sessions that have waiters. */
  public List<Long> sessions() {
    return List.copyOf(parties.keySet());
  }

  /** Null if the session has no waiter. */
  public @Nullable Presence presenceOf(long session) {
    Party party = parties.get(session);
    return party == null ? null : party.presence;
  }

  public void setPresence(long session, Presence presence) {
    Party party = parties.get(session);
    if (party != null && party.presence != presence) {
      party.presence = presence;
      for (Waiter waiter : party.waiters.values()) {
        if (presence == Presence.AWAY) {
          dequeue(waiter);
        } else {
          enqueue(waiter);
          changed.addAll(waiter.topics());
        }
      }
    }
  }

  /** A new leader has taken office. */
  public void callRoll() {
    for (Party party : parties.values()) {
      if (party.presence == Presence.PRESENT) {
        party.presence = Presence.EXPECTED;
      }
    }
  }

  /** Fixes the state as it is now, for another thread to write out as parts. */
  public Consumer<Consumer<Bytes>> capture() {
    List<Waiter> all = new ArrayList<>();
    parties.values().forEach(party -> all.addAll(party.waiters.values()));
    Packer head = new Packer(64).varint(lastTicket).varint(all.size()).varint(postponed.size());
    postponed.forEach(topic -> topic.packInto(head));
    parties.forEach((id, party) -> head.fixed64(id).sized(Bytes.utf8(party.presence.name())));
    return parts -> {
      parts.accept(head.toBytes());
      all.forEach(waiter -> parts.accept(waiter.pack()));
    };
  }

  /** Fills an empty instance from the parts that {@link #capture} gave. */
  public void restore(Iterator<Bytes> parts) {
    Unpacker head = new Unpacker(parts.next());
    lastTicket = head.varint();
    for (long left = head.varint(); left > 0; left--) {
      add(Waiter.unpack(parts.next()));
    }
    for (int left = head.count(); left > 0; left--) {
      postponed.add(Topic.unpack(head));
    }
    while (head.hasMore()) {
      setPresence(head.fixed64(), Presence.valueOf(head.sized().toString()));
    }
    changed.clear();
  }
}
