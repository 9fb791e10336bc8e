package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.wait.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the commands that wait for an element of a list or a sorted set have in common. */
public final class Blocking {
  /** The keys of BLPOP and the like, which end with a timeout. */
  public static final KeyRange BEFORE_TIMEOUT = new KeyRange(1, -2, 1);

  /** The keys of BLMPOP and BZMPOP. */
  public static final KeyRange COUNTED_AFTER_TIMEOUT = new KeyRange(0, 0, 0, 2);

  /** Takes from one key. */
  public interface Taker {
    /** The command's reply, or null if the key is absent. */
    @Nullable Reply takeFrom(Bytes key);
  }

  private Blocking() {}

  /** The keys in {@link #BEFORE_TIMEOUT}. */
  public static List<Bytes> keysBeforeTimeout(Args args) {
    return args.from(1).subList(0, args.size() - 2);
  }

  /**
   * Takes from the first key that exists, or else waits until one holds a value of that kind. A
   * command that has waited takes from the key that woke it, since it may not be first in line for
   * the others.
   *
   * @param timeout in seconds
   */
  public static Reply take(
      Context context, Topic.Kind kind, List<Bytes> keys, Bytes timeout, Taker taker) {
    long millis = millisOfSeconds(timeout, context.now());
    Topic cause = context.wokenBy();
    Reply taken = takeFromFirst(cause == null ? keys : List.of(cause.name()), taker);
    if (taken != null) {
      return taken;
    }
    int database = context.databaseNumber();
    List<Topic> topics = keys.stream().map(key -> new Topic(kind, database, key)).toList();
    return context.await(topics, millis, Reply.Nil.ARRAY);
  }

  static @Nullable Reply takeFromFirst(List<Bytes> keys, Taker taker) {
    for (Bytes key : keys) {
      Reply taken = taker.takeFrom(key);
      if (taken != null) {
        return taken;
      }
    }
    return null;
  }

  /** Checks a timeout that starts at a Unix time. Zero becomes {@link Reply.Parked#FOR_EVER}. */
  public static long timeout(long millis, long now) {
    if (millis < 0) {
      throw new CommandException("ERR timeout is negative");
    }
    if (millis > Long.MAX_VALUE - now) {
      throw new CommandException("ERR timeout is out of range");
    }
    return millis == 0 ? Reply.Parked.FOR_EVER : millis;
  }

  private static long millisOfSeconds(Bytes text, long now) {
    double seconds =
        Doubles.parse(text)
            .orElseThrow(() -> new CommandException("ERR timeout is not a float or out of range"));
    return timeout((long) Math.ceil(seconds * 1000), now);
  }
}
