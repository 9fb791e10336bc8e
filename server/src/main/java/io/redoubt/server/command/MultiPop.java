package io.redoubt.server.command;

import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.wait.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * LMPOP and ZMPOP: {@code numkeys key... end [COUNT count]} pops from the first key that exists.
 */
public final class MultiPop {
  /** Pops from one key. */
  public interface Popper<E> {
    /** A reply for each element, or null if the key is absent. */
    @Nullable List<Reply> pop(Context context, Bytes key, E end, long most);
  }

  private record Plan(List<Bytes> keys, Blocking.Taker taker) {}

  private MultiPop() {}

  public static <E extends Enum<E>> Handler.OnData handler(E[] ends, Popper<E> popper) {
    return (context, args) -> {
      Plan plan = plan(context, args, 1, ends, popper);
      return requireNonNullElse(Blocking.takeFromFirst(plan.keys(), plan.taker()), Reply.Nil.ARRAY);
    };
  }

  /** BLMPOP and BZMPOP, which begin with a timeout. */
  public static <E extends Enum<E>> Handler.OnData blockingHandler(
      Topic.Kind kind, E[] ends, Popper<E> popper) {
    return (context, args) -> {
      Plan plan = plan(context, args, 2, ends, popper);
      return Blocking.take(context, kind, plan.keys(), args.get(1), plan.taker());
    };
  }

  private static <E extends Enum<E>> Plan plan(
      Context context, Args args, int countAt, E[] ends, Popper<E> popper) {
    long keys =
        Parse.integerIn(
            args.get(countAt), 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
    int endAt = countAt + 1 + (int) Math.min(keys, args.size());
    E end = Parse.keyword(Parse.operand(args, endAt), ends);
    long count = parseCount(args, endAt + 1);
    return new Plan(
        args.from(0).subList(countAt + 1, endAt),
        key -> {
          List<Reply> popped = popper.pop(context, key, end, count);
          return popped == null ? null : Reply.array(Reply.bulk(key.copy()), Reply.array(popped));
        });
  }

  private static long parseCount(Args args, int from) {
    long count = 1;
    for (int at = from; at < args.size(); at += 2) {
      if (at > from || !args.get(at).is("COUNT")) {
        throw CommandException.syntax();
      }
      count =
          Parse.integerIn(
              Parse.operand(args, at + 1), 1, Long.MAX_VALUE, "ERR count should be greater than 0");
    }
    return count;
  }
}
