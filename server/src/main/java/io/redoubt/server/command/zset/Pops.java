package io.redoubt.server.command.zset;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Blocking;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.MultiPop;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.zset.SortedSetValue;
import io.redoubt.server.wait.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that take the lowest or highest entries. */
final class Pops {
  static final Handler.OnData ZMPOP = MultiPop.handler(End.values(), Pops::popPairs);
  static final Handler.OnData BZMPOP =
      MultiPop.blockingHandler(Topic.Kind.SORTED_SET, End.values(), Pops::popPairs);

  enum End {
    MIN,
    MAX
  }

  private Pops() {}

  static Handler.OnData pop(End end) {
    return (context, args) -> {
      if (args.size() > 3) {
        throw CommandException.syntax();
      }
      if (args.size() == 2) {
        return Reply.array(popFrom(context, args.get(1), end, 1));
      }
      long count = Parse.count(args.get(2));
      return Reply.pairs(popFrom(context, args.get(1), end, count));
    };
  }

  static Handler.OnData blockingPop(End end) {
    return (context, args) ->
        Blocking.take(
            context,
            Topic.Kind.SORTED_SET,
            Blocking.keysBeforeTimeout(args),
            args.get(args.size() - 1),
            key -> {
              List<Reply> entry = popFrom(context, key, end, 1);
              return entry.isEmpty()
                  ? null
                  : Reply.array(Reply.bulk(key.copy()), entry.get(0), entry.get(1));
            });
  }

  private static @Nullable List<Reply> popPairs(Context context, Bytes key, End end, long most) {
    List<Reply> items = popFrom(context, key, end, most);
    return items.isEmpty() ? null : Lists.partition(items, 2).stream().map(Reply::array).toList();
  }

  /** Members and scores alternate. */
  private static List<Reply> popFrom(Context context, Bytes key, End end, long most) {
    SortedSetValue set = SortedSets.edit(context, key);
    int count = (int) Math.min(most, set.size());
    int from = end == End.MIN ? 0 : set.size() - count;
    Listing popped = new Listing(context, true);
    set.visit(from, from + count, end == End.MAX, popped);
    if (count > 0) {
      KeyEvent event = end == End.MIN ? KeyEvent.ZPOPMIN : KeyEvent.ZPOPMAX;
      context.db().update(key, set.removeRange(from, from + count), event);
    }
    return popped.items();
  }
}
