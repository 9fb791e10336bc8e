package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Span;
import io.redoubt.server.value.zset.SortedSetValue;
import org.jspecify.annotations.Nullable;

/**
 * What ZRANGE, or one of its older forms, is asked.
 *
 * @param limit the most entries to give after {@code offset}; all if negative
 */
record RangeQuery(Range range, boolean descending, boolean withScores, long offset, long limit) {
  /**
   * Reads {@code start stop [option...]}.
   *
   * @param fixed what the command's name says its bounds are; or null, to let options choose that
   *     and the direction
   */
  static RangeQuery parse(
      Args args, int startAt, Range.@Nullable By fixed, boolean reversed, boolean mayGiveScores) {
    Range.By by = fixed == null ? Range.By.RANK : fixed;
    boolean descending = reversed;
    boolean withScores = false;
    long offset = 0;
    long limit = -1;
    for (int at = startAt + 2; at < args.size(); at++) {
      Bytes word = args.get(at);
      if (mayGiveScores && word.is("WITHSCORES")) {
        withScores = true;
      } else if (word.is("LIMIT") && at + 2 < args.size()) {
        offset = Parse.integer(args.get(++at));
        limit = Parse.integer(args.get(++at));
      } else if (fixed == null && !descending && word.is("REV")) {
        descending = true;
      } else if (fixed == null && by == Range.By.RANK && (word.is("BYSCORE") || word.is("BYLEX"))) {
        by = word.is("BYLEX") ? Range.By.LEX : Range.By.SCORE;
      } else {
        throw CommandException.syntax();
      }
    }
    if (by == Range.By.RANK && limit != -1) {
      throw new CommandException(
          "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
    }
    if (by == Range.By.LEX && withScores) {
      throw new CommandException(
          "ERR syntax error, WITHSCORES not supported in combination with BYLEX");
    }
    Range range = Range.parse(by, args.get(startAt), args.get(startAt + 1), descending);
    return new RangeQuery(range, descending, withScores, by == Range.By.RANK ? 0 : offset, limit);
  }

  Span in(SortedSetValue set) {
    Span all = range.in(set);
    long skipped = offset < 0 ? all.length() : Math.min(offset, all.length());
    long taken = Math.min(all.length() - skipped, limit < 0 ? Long.MAX_VALUE : limit);
    long from = descending ? all.to() - skipped - taken : all.from() + skipped;
    return new Span(from, from + taken);
  }
}
