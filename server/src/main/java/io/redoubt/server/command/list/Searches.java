package io.redoubt.server.command.list;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.value.list.End;
import io.redoubt.server.value.list.ListValue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The commands that find elements by value. */
final class Searches {
  private enum Side {
    BEFORE,
    AFTER
  }

  private enum Option {
    RANK,
    COUNT,
    MAXLEN
  }

  /** What LPOS is asked. A {@code count} or {@code maxLength} of 0 sets no limit. */
  private record Query(long rank, OptionalLong count, long maxLength) {
    static Query parse(Args args) {
      long rank = 1;
      OptionalLong count = OptionalLong.empty();
      long maxLength = 0;
      for (int at = 3; at < args.size(); at += 2) {
        Bytes operand = Parse.operand(args, at + 1);
        switch (Parse.keyword(args.get(at), Option.values())) {
          case RANK -> rank = parseRank(operand);
          case COUNT ->
              count =
                  OptionalLong.of(
                      Parse.integerIn(operand, 0, Long.MAX_VALUE, "ERR COUNT can't be negative"));
          case MAXLEN ->
              maxLength =
                  Parse.integerIn(operand, 0, Long.MAX_VALUE, "ERR MAXLEN can't be negative");
        }
      }
      return new Query(rank, count, maxLength);
    }

    private static long parseRank(Bytes text) {
      long rank = Parse.negatable(text);
      if (rank == 0) {
        throw new CommandException(
            "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... or use negative to start from the end of the list");
      }
      return rank;
    }
  }

  private Searches() {}

  static Reply lpos(Context context, Args args) {
    Query query = Query.parse(args);
    ListValue list = context.db().find(args.get(1), ListValue.class);
    List<Reply> indexes = new ArrayList<>();
    if (list != null) {
      End from = query.rank() > 0 ? End.LEFT : End.RIGHT;
      int last = list.size() - 1;
      long[] matches = {0};
      list.search(
          from,
          args.get(2),
          limit(query.maxLength()),
          distance -> {
            if (++matches[0] >= Math.abs(query.rank())) {
              context.reserveScratch(Reply.OVERHEAD_BYTES);
              indexes.add(Reply.of(from == End.LEFT ? distance : last - distance));
            }
            return indexes.size() < limit(query.count().orElse(1));
          });
    }
    if (query.count().isPresent()) {
      return Reply.array(indexes);
    }
    return indexes.isEmpty() ? Reply.NIL : indexes.get(0);
  }

  static Reply linsert(Context context, Args args) {
    Side side = Parse.keyword(args.get(2), Side.values());
    ListValue list = context.db().edit(args.get(1), ListValue.class);
    if (list == null) {
      return Reply.ZERO;
    }
    int pivot = distanceTo(list, End.LEFT, args.get(3));
    if (pivot < 0) {
      return Reply.of(-1);
    }
    int index = side == Side.BEFORE ? pivot : pivot + 1;
    ListValue longer = list.splice(index, 0, args.get(4), context.limits().encodings());
    context.db().update(args.get(1), longer);
    return Reply.of(longer.size());
  }

  static Reply lrem(Context context, Args args) {
    long count = Parse.integer(args.get(2));
    ListValue list = context.db().edit(args.get(1), ListValue.class);
    End from = count < 0 ? End.RIGHT : End.LEFT;
    if (list == null || distanceTo(list, from, args.get(3)) < 0) {
      return Reply.ZERO;
    }
    int before = list.size();
    ListValue rest = list.remove(from, args.get(3), limit(count), context.limits().encodings());
    context.db().update(args.get(1), rest);
    return Reply.of(before - rest.size());
  }

  /** How far from an end the nearest match is, or -1. */
  private static int distanceTo(ListValue list, End from, Bytes wanted) {
    int[] nearest = {-1};
    list.search(
        from,
        wanted,
        list.size(),
        distance -> {
          nearest[0] = distance;
          return false;
        });
    return nearest[0];
  }

  /** The size of a limit, where 0 means none. */
  private static int limit(long given) {
    boolean binds = given != 0 && given > Integer.MIN_VALUE && given <= Integer.MAX_VALUE;
    return binds ? Math.abs((int) given) : Integer.MAX_VALUE;
  }
}
