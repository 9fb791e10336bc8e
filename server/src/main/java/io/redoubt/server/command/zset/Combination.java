package io.redoubt.server.command.zset;

import com.google.common.base.Ascii;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.value.Doubles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The keys and options of a union, an intersection or a difference.
 *
 * @param limit where ZINTERCARD may stop counting
 */
record Combination(List<Term> terms, Aggregate aggregate, boolean withScores, long limit) {
  enum Option {
    WEIGHTS,
    AGGREGATE,
    WITHSCORES,
    LIMIT
  }

  /** How the scores of one member combine. */
  enum Aggregate {
    SUM,
    MIN,
    MAX;

    double apply(double sofar, double next) {
      return switch (this) {
        case SUM -> zeroIfNaN(sofar + next);
        case MIN -> next < sofar ? next : sofar;
        case MAX -> next > sofar ? next : sofar;
      };
    }
  }

  /** A key with its weight. */
  record Term(Operand operand, double weight) {
    double weigh(double score) {
      return zeroIfNaN(weight * score);
    }
  }

  /** Reads {@code numkeys key... [option...]}. As in Redis, a wrong type hides bad options. */
  static Combination parse(Context context, Args args, int countAt, Option... allowed) {
    List<Term> terms = findTerms(context, args, countAt);
    Aggregate aggregate = Aggregate.SUM;
    boolean withScores = false;
    long limit = 0;
    for (int at = countAt + 1 + terms.size(); at < args.size(); at++) {
      switch (Parse.keyword(args.get(at), allowed)) {
        case WEIGHTS -> {
          readWeights(args, at + 1, terms);
          at += terms.size();
        }
        case AGGREGATE -> aggregate = Parse.keyword(Parse.operand(args, ++at), Aggregate.values());
        case WITHSCORES -> withScores = true;
        case LIMIT ->
            limit =
                Parse.integerIn(
                    Parse.operand(args, ++at), 0, Long.MAX_VALUE, "ERR LIMIT can't be negative");
      }
    }
    return new Combination(terms, aggregate, withScores, limit == 0 ? Long.MAX_VALUE : limit);
  }

  /** The order in which Redis adds scores up, which decides how a sum rounds. */
  List<Term> smallestFirst() {
    return terms.stream().sorted(Comparator.comparingInt(term -> term.operand().size())).toList();
  }

  private static List<Term> findTerms(Context context, Args args, int countAt) {
    long count = Parse.integer(args.get(countAt));
    if (count < 1) {
      throw new CommandException(
          "ERR at least 1 input key is needed for '"
              + Ascii.toLowerCase(args.get(0).latin1())
              + "' command");
    }
    if (count >= args.size() - countAt) {
      throw CommandException.syntax();
    }
    List<Term> terms = new ArrayList<>();
    Set<Bytes> named = new HashSet<>();
    for (int i = 1; i <= count; i++) {
      Operand operand = Operand.find(context, args.get(countAt + i));
      // Each repeat is read again, so without a charge a short command could run for hours.
      if (!named.add(args.get(countAt + i))) {
        context.reserveScratch((long) Reply.OVERHEAD_BYTES * operand.size());
      }
      terms.add(new Term(operand, 1));
    }
    return terms;
  }

  private static void readWeights(Args args, int from, List<Term> terms) {
    if (from + terms.size() > args.size()) {
      throw CommandException.syntax();
    }
    for (int i = 0; i < terms.size(); i++) {
      double weight =
          Doubles.parse(args.get(from + i))
              .orElseThrow(() -> new CommandException("ERR weight value is not a float"));
      terms.set(i, new Term(terms.get(i).operand(), weight));
    }
  }

  private static double zeroIfNaN(double score) {
    return Double.isNaN(score) ? 0 : score;
  }
}
