package io.redoubt.server.command.list;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.list.End;
import io.redoubt.server.value.list.ListValue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntPredicate;

/** The commands that find elements by value. */
final class Searches {
  private static final int COMPARED_BYTES_PER_STEP = 64;

  /** An edit packs a node anew, and few nodes have more elements than this. */
  private static final int NODE_ELEMENTS = 2048;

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
      search(
          context,
          list,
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
    int pivot = lastToEdit(context, list, End.LEFT, args.get(3), 1);
    if (pivot < 0) {
      return Reply.of(-1);
    }
    int index = side == Side.BEFORE ? pivot : pivot + 1;
    ListValue longer = list.splice(index, 0, args.get(4), context.limits().encodings());
    context.db().update(args.get(1), longer, KeyEvent.LINSERT);
    return Reply.of(longer.size());
  }

  static Reply lrem(Context context, Args args) {
    long count = Parse.integer(args.get(2));
    ListValue list = context.db().edit(args.get(1), ListValue.class);
    End from = count < 0 ? End.RIGHT : End.LEFT;
    if (list == null || lastToEdit(context, list, from, args.get(3), limit(count)) < 0) {
      return Reply.ZERO;
    }
    int before = list.size();
    ListValue rest = list.remove(from, args.get(3), limit(count), context.limits().encodings());
    context.db().update(args.get(1), rest, KeyEvent.LREM);
    return Reply.of(before - rest.size());
  }

  /** How far from an end the last of the {@code most} nearest matches is, or -1. */
  private static int lastToEdit(Context context, ListValue list, End from, Bytes wanted, int most) {
    int[] last = {-1};
    int[] matches = {0};
    search(
        context,
        list,
        from,
        wanted,
        list.size(),
        distance -> {
          last[0] = distance;
          return ++matches[0] < most;
        });
    context.work(Math.min(list.size(), (long) NODE_ELEMENTS * matches[0]));
    return last[0];
  }

  /** As {@link ListValue#search}, and counts the elements that it passed as work. */
  private static void search(
      Context context, ListValue list, End from, Bytes wanted, int reach, IntPredicate found) {
    long[] passed = {Math.min(reach, list.size())};
    list.search(
        from,
        wanted,
        reach,
        distance -> {
          boolean goesOn = found.test(distance);
          if (!goesOn) {
            passed[0] = distance + 1L;
          }
          return goesOn;
        });
    long compared = Math.min(passed[0] * wanted.length(), list.footprint());
    context.work(passed[0] + compared / COMPARED_BYTES_PER_STEP);
  }

  /** The size of a limit, where 0 means none. */
  private static int limit(long given) {
    boolean binds = given != 0 && given > Integer.MIN_VALUE && given <= Integer.MAX_VALUE;
    return binds ? Math.abs((int) given) : Integer.MAX_VALUE;
  }
}
