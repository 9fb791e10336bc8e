package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Span;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.zset.SortedSetValue;

/** The commands that read, count, store or remove a {@link Range}. */
final class Ranges {
  private Ranges() {}

  static Reply zrange(Context context, Args args) {
    return list(context, args.get(1), RangeQuery.parse(args, 2, null, false, true));
  }

  /** An older form of ZRANGE. */
  static Handler.OnData list(Range.By by, boolean descending) {
    return (context, args) ->
        list(context, args.get(1), RangeQuery.parse(args, 2, by, descending, true));
  }

  static Reply zrangestore(Context context, Args args) {
    RangeQuery query = RangeQuery.parse(args, 3, null, false, false);
    SortedSetValue set = SortedSets.find(context, args.get(2));
    Span span = query.in(set);
    return SortedSets.store(
        context,
        args.get(1),
        KeyEvent.ZRANGESTORE,
        (int) span.length(),
        visitor -> set.visit((int) span.from(), (int) span.to(), false, visitor));
  }

  static Handler.OnData count(Range.By by) {
    return (context, args) -> {
      Range range = Range.parse(by, args.get(2), args.get(3), false);
      return Reply.of(range.in(SortedSets.find(context, args.get(1))).length());
    };
  }

  static Handler.OnData remove(Range.By by) {
    KeyEvent event =
        switch (by) {
          case RANK -> KeyEvent.ZREMRANGEBYRANK;
          case SCORE -> KeyEvent.ZREMRANGEBYSCORE;
          case LEX -> KeyEvent.ZREMRANGEBYLEX;
        };
    return (context, args) -> {
      Range range = Range.parse(by, args.get(2), args.get(3), false);
      SortedSetValue set = SortedSets.edit(context, args.get(1));
      Span span = range.in(set);
      if (span.length() > 0) {
        context
            .db()
            .update(args.get(1), set.removeRange((int) span.from(), (int) span.to()), event);
      }
      return Reply.of(span.length());
    };
  }

  private static Reply list(Context context, Bytes key, RangeQuery query) {
    SortedSetValue set = SortedSets.find(context, key);
    Span span = query.in(set);
    Listing listing = new Listing(context, query.withScores());
    set.visit((int) span.from(), (int) span.to(), query.descending(), listing);
    return listing.reply();
  }
}
