package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Span;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.zset.Bound;
import io.redoubt.server.value.zset.SortedSetValue;
import java.util.function.ToIntFunction;

/** Two bounds that a client gave, which pick a run of ranks in any sorted set. */
interface Range {
  /** What the bounds are. */
  enum By {
    RANK,
    SCORE,
    LEX
  }

  Span in(SortedSetValue set);

  /** A descending range names its high end first, and counts ranks from there. */
  static Range parse(By by, Bytes start, Bytes stop, boolean descending) {
    Bytes min = descending ? stop : start;
    Bytes max = descending ? start : stop;
    return switch (by) {
      case RANK -> ofRanks(Parse.integer(start), Parse.integer(stop), descending);
      case SCORE -> between(scoreBound(min, false), scoreBound(max, true));
      case LEX -> between(lexicalBound(min, false), lexicalBound(max, true));
    };
  }

  private static Range ofRanks(long first, long last, boolean descending) {
    return set -> {
      Span span = Span.ofElements(first, last, set.size());
      return descending ? new Span(set.size() - span.to(), set.size() - span.from()) : span;
    };
  }

  private static Range between(
      ToIntFunction<SortedSetValue> min, ToIntFunction<SortedSetValue> max) {
    return set -> {
      int from = min.applyAsInt(set);
      return new Span(from, Math.max(from, max.applyAsInt(set)));
    };
  }

  private static ToIntFunction<SortedSetValue> scoreBound(Bytes text, boolean upper) {
    boolean exclusive = !text.isEmpty() && text.at(0) == '(';
    double score =
        Doubles.parseBound(exclusive ? text.slice(1, text.length()) : text)
            .orElseThrow(() -> new CommandException("ERR min or max is not a float"));
    return set -> set.rank(new Bound(score, null, exclusive != upper));
  }

  private static ToIntFunction<SortedSetValue> lexicalBound(Bytes text, boolean upper) {
    int mark = text.isEmpty() ? 0 : text.at(0);
    if (mark == '(' || mark == '[') {
      return set -> set.lexicalRank(text.slice(1, text.length()), (mark == '(') != upper);
    }
    if ((mark == '-' || mark == '+') && (text.length() == 1 || text.at(1) == 0)) {
      return set -> mark == '-' ? 0 : set.size();
    }
    throw new CommandException("ERR min or max not valid string range item");
  }
}
