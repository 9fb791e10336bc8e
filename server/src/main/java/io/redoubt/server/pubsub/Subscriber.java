package io.redoubt.server.pubsub;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.channel.Message;
import io.redoubt.server.command.CommandException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client's subscriptions, and the messages that it has yet to take. Any thread may call it. */
public final class Subscriber {
  /** A client that is further behind than this is cut off. */
  public static final long MAX_BACKLOG_BYTES = 32 << 20;

  public static final String TOO_SLOW = "it fell too far behind its messages";

  static final int MAX_SUBSCRIPTIONS = 100_000;

  /** The limit while the node's queues together hold too much. */
  private static final long CROWDED_BACKLOG_BYTES = 64 << 10;

  private final Subscriptions all;

  // Guarded by this.
  private final Map<Kind, Set<Bytes>> names = new EnumMap<>(Kind.class);
  private final Queue<Delivery> queue = new ArrayDeque<>(0);
  private long backlogBytes;
  private Runnable onNews = () -> {};

  // Changed only under the lock.
  private volatile boolean subscribed;
  private volatile @Nullable String cutOffFor;

  public Subscriber(Subscriptions all) {
    this.all = all;
  }

  /** {@code listener} hears of a first waiting message, and of a cut-off. It must not block. */
  public synchronized void onNews(Runnable listener) {
    onNews = listener;
  }

  public boolean isSubscribed() {
    return subscribed;
  }

  /** Why the front end has to end this client's connection or call, if it has to. */
  public @Nullable String cutOffFor() {
    return cutOffFor;
  }

  public synchronized int count(Kind kind) {
    return names.getOrDefault(kind, Set.of()).size();
  }

  public synchronized List<Bytes> names(Kind kind) {
    return List.copyOf(held(kind));
  }

  /** Subscribes to all, telling {@code afterEach}, or to none with a {@link CommandException}. */
  public synchronized void subscribe(Kind kind, List<Bytes> wanted, Consumer<Bytes> afterEach) {
    if (wanted.size() > MAX_SUBSCRIPTIONS) {
      throw tooMany();
    }
    if (wanted.stream().anyMatch(name -> name.length() > Message.MAX_NAME_BYTES)) {
      throw new CommandException(
          "ERR a channel or pattern may have " + Message.MAX_NAME_BYTES + " bytes");
    }
    Set<Bytes> held = held(kind);
    List<Bytes> fresh = wanted.stream().filter(name -> !held.contains(name)).distinct().toList();
    if (total() + fresh.size() > MAX_SUBSCRIPTIONS) {
      throw tooMany();
    }
    all.reserve(kind, fresh);
    for (Bytes name : wanted) {
      Bytes kept = name.copy();
      if (held.add(kept)) {
        subscribed = true;
        all.add(kind, kept, this);
      }
      afterEach.accept(name);
    }
  }

  public synchronized void unsubscribe(Kind kind, Bytes name) {
    if (held(kind).remove(name)) {
      all.remove(kind, name, this);
      subscribed = total() > 0;
      if (!subscribed) {
        reset();
      }
    }
  }

  /** Ends all subscriptions, and drops the messages that wait. */
  public synchronized void reset() {
    names.forEach((kind, held) -> held.forEach(name -> all.remove(kind, name, this)));
    names.clear();
    subscribed = false;
    queue.forEach(this::release);
    queue.clear();
  }

  /** The oldest messages that are still wanted: as many as fit, and at least one if any wait. */
  public synchronized List<Delivery> take(long maxBytes) {
    List<Delivery> taken = new ArrayList<>();
    long bytes = 0;
    for (Delivery next = queue.peek(); next != null; next = queue.peek()) {
      bytes += next.weight();
      if (bytes > maxBytes && !taken.isEmpty()) {
        break;
      }
      release(queue.remove());
      if (wants(next)) {
        taken.add(next);
      }
    }
    return taken;
  }

  public synchronized void cutOff(String reason) {
    if (cutOffFor == null) {
      cutOffFor = reason;
      all.cutOffs.increment();
      reset();
      onNews.run();
    }
  }

  synchronized boolean offer(Delivery delivery) {
    if (backlogBytes > (all.isCrowded() ? CROWDED_BACKLOG_BYTES : MAX_BACKLOG_BYTES)) {
      cutOff(TOO_SLOW);
    }
    if (!wants(delivery)) {
      return false;
    }
    backlogBytes += delivery.weight();
    all.queuedBytes.addAndGet(delivery.enterQueue());
    queue.add(delivery);
    if (queue.size() == 1) {
      onNews.run();
    }
    return true;
  }

  private boolean wants(Delivery delivery) {
    return held(delivery.kind()).contains(delivery.name());
  }

  private void release(Delivery delivery) {
    backlogBytes -= delivery.weight();
    all.queuedBytes.addAndGet(-delivery.leaveQueue());
  }

  private Set<Bytes> held(Kind kind) {
    return names.computeIfAbsent(kind, absent -> new LinkedHashSet<>());
  }

  private int total() {
    return names.values().stream().mapToInt(Set::size).sum();
  }

  private static CommandException tooMany() {
    return new CommandException("ERR a client may have " + MAX_SUBSCRIPTIONS + " subscriptions");
  }
}
