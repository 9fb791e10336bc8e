package io.redoubt.server.pubsub;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.channel.Message;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Glob;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;

/**
 * Who is subscribed to what on this node. Any thread may call it. Every node gets every message, so
 * a subscription is in force for the whole cluster as soon as it is here.
 */
public final class Subscriptions {
  /** Each message is matched against all of them. */
  static final int MAX_PATTERNS = 10_000;

  /** Bytes of a pattern that may be read to match one channel. */
  private static final long MAX_MATCH_STEPS = 1 << 20;

  private static final int SUBSCRIPTION_BYTES = 320;

  private final Map<Kind, Map<Bytes, Set<Subscriber>>> tables = new EnumMap<>(Kind.class);
  private final long limitBytes;
  private final AtomicLong nameBytes = new AtomicLong();

  final AtomicLong queuedBytes = new AtomicLong();
  final LongAdder cutOffs = new LongAdder();

  /** {@code limitBytes} is for the subscriptions, and again for the messages in their queues. */
  public Subscriptions(long limitBytes) {
    this.limitBytes = limitBytes;
    for (Kind kind : Kind.values()) {
      tables.put(kind, new ConcurrentHashMap<>());
    }
  }

  /** The names that have a subscriber, as a live view. */
  public Set<Bytes> names(Kind kind) {
    return table(kind).keySet();
  }

  /** How many subscribers have been cut off. */
  public long cutOffs() {
    return cutOffs.sum();
  }

  int subscribers(Kind kind, Bytes name) {
    return subscribersOf(kind, name).size();
  }

  /** Queues a message, and returns how often. Patterns take time, so not for an I/O thread. */
  int deliver(Message message) {
    Bytes channel = message.channel();
    if (message.sharded()) {
      return deliver(Kind.SHARD_CHANNEL, channel, message);
    }
    int receivers = deliver(Kind.CHANNEL, channel, message);
    for (Bytes pattern : names(Kind.PATTERN)) {
      try {
        if (matches(pattern, channel)) {
          receivers += deliver(Kind.PATTERN, pattern, message);
        }
      } catch (CommandException tooSlow) {
        // Left in place, it would hold up everybody's messages again and again.
        subscribersOf(Kind.PATTERN, pattern)
            .forEach(subscriber -> subscriber.cutOff("a pattern took too long to match"));
      }
    }
    return receivers;
  }

  /** Throws {@link CommandException} if it takes too long. */
  static boolean matches(Bytes pattern, Bytes channel) {
    LongConsumer meter =
        new LongConsumer() {
          private long steps;

          @Override
          public void accept(long more) {
            steps += more;
            if (steps > MAX_MATCH_STEPS) {
              throw new CommandException("ERR the pattern takes too long to match a channel");
            }
          }
        };
    return Glob.matches(pattern, channel, /* ignoreCase= */ false, meter);
  }

  /** Makes room for subscriptions that are about to be added, or refuses them all. */
  void reserve(Kind kind, Collection<Bytes> names) {
    Set<Bytes> inUse = names(kind);
    if (kind == Kind.PATTERN
        && inUse.size() + names.stream().filter(name -> !inUse.contains(name)).count()
            > MAX_PATTERNS) {
      throw new CommandException("ERR a node may have " + MAX_PATTERNS + " different patterns");
    }
    long bytes = names.stream().mapToLong(Subscriptions::weigh).sum();
    if (nameBytes.addAndGet(bytes) > limitBytes) {
      nameBytes.addAndGet(-bytes);
      throw new CommandException("OOM the node has no room for more subscriptions");
    }
  }

  void add(Kind kind, Bytes name, Subscriber subscriber) {
    table(kind)
        .compute(
            name,
            (same, old) -> {
              Set<Subscriber> all = old == null ? ConcurrentHashMap.newKeySet(1) : old;
              all.add(subscriber);
              return all;
            });
  }

  void remove(Kind kind, Bytes name, Subscriber subscriber) {
    table(kind)
        .computeIfPresent(
            name, (same, all) -> all.remove(subscriber) && all.isEmpty() ? null : all);
    nameBytes.addAndGet(-weigh(name));
  }

  /** Whether queued messages take more than their share of memory. */
  boolean isCrowded() {
    return queuedBytes.get() > limitBytes;
  }

  private int deliver(Kind kind, Bytes name, Message message) {
    Delivery delivery = new Delivery(kind, name, message);
    int receivers = 0;
    for (Subscriber subscriber : subscribersOf(kind, name)) {
      receivers += subscriber.offer(delivery) ? 1 : 0;
    }
    return receivers;
  }

  private Set<Subscriber> subscribersOf(Kind kind, Bytes name) {
    return table(kind).getOrDefault(name, Set.of());
  }

  private Map<Bytes, Set<Subscriber>> table(Kind kind) {
    return requireNonNull(tables.get(kind));
  }

  private static long weigh(Bytes name) {
    return (long) SUBSCRIPTION_BYTES + name.length();
  }
}
