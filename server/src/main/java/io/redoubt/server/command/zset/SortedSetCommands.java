package io.redoubt.server.command.zset;

import static io.redoubt.server.command.Blocking.BEFORE_TIMEOUT;
import static io.redoubt.server.command.Blocking.COUNTED_AFTER_TIMEOUT;
import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.BLOCKING;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.COUNTED;
import static io.redoubt.server.command.KeyRange.FIRST;
import static io.redoubt.server.command.KeyRange.FIRST_THEN_COUNTED;
import static io.redoubt.server.command.KeyRange.FIRST_TWO;
import static io.redoubt.server.command.zset.Algebra.Operation.DIFFERENCE;
import static io.redoubt.server.command.zset.Algebra.Operation.INTERSECTION;
import static io.redoubt.server.command.zset.Algebra.Operation.UNION;
import static io.redoubt.server.command.zset.Range.By.LEX;
import static io.redoubt.server.command.zset.Range.By.RANK;
import static io.redoubt.server.command.zset.Range.By.SCORE;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.RandomPicks;
import io.redoubt.server.command.ScanOptions;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.zset.Bound;
import io.redoubt.server.value.zset.SortedSetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** The sorted-set family, with the handlers that work by member. */
public final class SortedSetCommands {
  private static final Family ZSET = new Family("sorted-set");

  public static final List<Command> ROWS =
      List.of(
          ZSET.write("zadd", atLeast(4), FIRST, Addition::zadd, DENYOOM, FAST),
          ZSET.write("zincrby", exactly(4), FIRST, Addition::zincrby, DENYOOM, FAST),
          ZSET.write("zrem", atLeast(3), FIRST, SortedSetCommands::zrem, FAST),
          ZSET.read("zcard", exactly(2), FIRST, SortedSetCommands::zcard, FAST),
          ZSET.read("zscore", exactly(3), FIRST, SortedSetCommands::zscore, FAST),
          ZSET.read("zmscore", atLeast(3), FIRST, SortedSetCommands::zmscore, FAST),
          ZSET.read("zrank", atLeast(3), FIRST, rank("zrank", false), FAST),
          ZSET.read("zrevrank", atLeast(3), FIRST, rank("zrevrank", true), FAST),
          ZSET.read("zrandmember", atLeast(2), FIRST, SortedSetCommands::zrandmember),
          ZSET.read(
              "zscan",
              atLeast(3),
              FIRST,
              ScanOptions.handler(SortedSetValue.class, SortedSetValue::scan)),
          ZSET.read("zcount", exactly(4), FIRST, Ranges.count(SCORE), FAST),
          ZSET.read("zlexcount", exactly(4), FIRST, Ranges.count(LEX), FAST),
          ZSET.read("zrange", atLeast(4), FIRST, Ranges::zrange),
          ZSET.write("zrangestore", atLeast(5), FIRST_TWO, Ranges::zrangestore, DENYOOM),
          ZSET.read("zrevrange", atLeast(4), FIRST, Ranges.list(RANK, true)),
          ZSET.read("zrangebyscore", atLeast(4), FIRST, Ranges.list(SCORE, false)),
          ZSET.read("zrevrangebyscore", atLeast(4), FIRST, Ranges.list(SCORE, true)),
          ZSET.read("zrangebylex", atLeast(4), FIRST, Ranges.list(LEX, false)),
          ZSET.read("zrevrangebylex", atLeast(4), FIRST, Ranges.list(LEX, true)),
          ZSET.write("zremrangebyrank", exactly(4), FIRST, Ranges.remove(RANK)),
          ZSET.write("zremrangebyscore", exactly(4), FIRST, Ranges.remove(SCORE)),
          ZSET.write("zremrangebylex", exactly(4), FIRST, Ranges.remove(LEX)),
          ZSET.write("zpopmin", atLeast(2), FIRST, Pops.pop(Pops.End.MIN), FAST),
          ZSET.write("zpopmax", atLeast(2), FIRST, Pops.pop(Pops.End.MAX), FAST),
          ZSET.write("zmpop", atLeast(4), COUNTED, Pops.ZMPOP),
          ZSET.write(
              "bzpopmin",
              atLeast(3),
              BEFORE_TIMEOUT,
              Pops.blockingPop(Pops.End.MIN),
              FAST,
              BLOCKING),
          ZSET.write(
              "bzpopmax",
              atLeast(3),
              BEFORE_TIMEOUT,
              Pops.blockingPop(Pops.End.MAX),
              FAST,
              BLOCKING),
          ZSET.write("bzmpop", atLeast(5), COUNTED_AFTER_TIMEOUT, Pops.BZMPOP, BLOCKING),
          ZSET.read("zunion", atLeast(3), COUNTED, Algebra.list(UNION)),
          ZSET.read("zinter", atLeast(3), COUNTED, Algebra.list(INTERSECTION)),
          ZSET.read("zdiff", atLeast(3), COUNTED, Algebra.list(DIFFERENCE)),
          ZSET.read("zintercard", atLeast(3), COUNTED, Algebra::zintercard),
          ZSET.write("zunionstore", atLeast(4), FIRST_THEN_COUNTED, Algebra.store(UNION), DENYOOM),
          ZSET.write(
              "zinterstore", atLeast(4), FIRST_THEN_COUNTED, Algebra.store(INTERSECTION), DENYOOM),
          ZSET.write(
              "zdiffstore", atLeast(4), FIRST_THEN_COUNTED, Algebra.store(DIFFERENCE), DENYOOM));

  private SortedSetCommands() {}

  private static Reply zrem(Context context, Args args) {
    SortedSetValue set = SortedSets.edit(context, args.get(1));
    int before = set.size();
    for (int at = 2; at < args.size(); at++) {
      set = set.remove(args.get(at));
    }
    if (set.size() < before) {
      context.db().update(args.get(1), set, KeyEvent.ZREM);
    }
    return Reply.of((long) before - set.size());
  }

  private static Reply zcard(Context context, Args args) {
    return Reply.of(SortedSets.find(context, args.get(1)).size());
  }

  private static Reply zscore(Context context, Args args) {
    return Listing.scoreOrNil(SortedSets.find(context, args.get(1)).score(args.get(2)));
  }

  private static Reply zmscore(Context context, Args args) {
    SortedSetValue set = SortedSets.find(context, args.get(1));
    context.reserveScratch(2L * Reply.OVERHEAD_BYTES * (args.size() - 2));
    List<Reply> scores = new ArrayList<>(args.size() - 2);
    for (int at = 2; at < args.size(); at++) {
      scores.add(Listing.scoreOrNil(set.score(args.get(at))));
    }
    return Reply.array(scores);
  }

  private static Handler.OnData rank(String name, boolean descending) {
    return (context, args) -> {
      if (args.size() > 4) {
        throw CommandException.wrongArity(name);
      }
      boolean withScore = args.size() == 4;
      if (withScore && !args.get(3).is("WITHSCORE")) {
        throw CommandException.syntax();
      }
      SortedSetValue set = SortedSets.find(context, args.get(1));
      OptionalDouble score = set.score(args.get(2));
      if (score.isEmpty()) {
        return withScore ? Reply.Nil.ARRAY : Reply.NIL;
      }
      int below = set.rank(Bound.before(args.get(2), score.getAsDouble()));
      Reply rank = Reply.of(descending ? set.size() - 1 - below : below);
      return withScore ? Reply.array(rank, Listing.scoreOrNil(score)) : rank;
    };
  }

  private static Reply zrandmember(Context context, Args args) {
    if (args.size() == 2) {
      SortedSetValue set = SortedSets.find(context, args.get(1));
      return set.size() == 0 ? Reply.NIL : context.element(set.random(context.random()).member());
    }
    RandomPicks picks = RandomPicks.parse(args, "WITHSCORES");
    SortedSetValue set = SortedSets.find(context, args.get(1));
    Listing listing = new Listing(context, picks.withValues());
    if (set.size() > 0) {
      picks.pick(context, set, listing::add);
    }
    return listing.reply();
  }
}
