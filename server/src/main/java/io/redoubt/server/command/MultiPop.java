package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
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

  private MultiPop() {}

  public static <E extends Enum<E>> Handler.OnData handler(E[] ends, Popper<E> popper) {
    return (context, args) -> {
      long keys =
          Parse.integerIn(args.get(1), 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
      int endAt = 2 + (int) Math.min(keys, args.size());
      E end = Parse.keyword(Parse.operand(args, endAt), ends);
      long count = parseCount(args, endAt + 1);
      for (int at = 2; at < endAt; at++) {
        List<Reply> popped = popper.pop(context, args.get(at), end, count);
        if (popped != null) {
          return Reply.array(Reply.bulk(args.get(at).copy()), Reply.array(popped));
        }
      }
      return Reply.Nil.ARRAY;
    };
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
