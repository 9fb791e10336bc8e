package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.zset.Combination.Option;
import io.redoubt.server.command.zset.Combination.Term;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.zset.Scored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ObjDoubleConsumer;

/** Union, intersection and difference. An instance gathers one result, as views of the operands. */
final class Algebra {
  /** The working space of an entry: a view, a boxed score, and a place in a map and in a list. */
  private static final int ENTRY_BYTES = 128;

  enum Operation {
    UNION(KeyEvent.ZUNIONSTORE),
    INTERSECTION(KeyEvent.ZINTERSTORE),
    DIFFERENCE(KeyEvent.ZDIFFSTORE);

    private final KeyEvent whenStored;

    Operation(KeyEvent whenStored) {
      this.whenStored = whenStored;
    }
  }

  private final Context context;
  private final Combination combination;
  private final Map<Bytes, Double> result = new LinkedHashMap<>();

  private Algebra(Context context, Combination combination) {
    this.context = context;
    this.combination = combination;
  }

  static Handler.OnData list(Operation operation) {
    Option[] allowed =
        operation == Operation.DIFFERENCE
            ? new Option[] {Option.WITHSCORES}
            : new Option[] {Option.WEIGHTS, Option.AGGREGATE, Option.WITHSCORES};
    return (context, args) -> {
      Combination combination = Combination.parse(context, args, 1, allowed);
      Listing listing = new Listing(context, combination.withScores());
      new Algebra(context, combination).compute(operation).forEach(listing::add);
      return listing.reply();
    };
  }

  static Handler.OnData store(Operation operation) {
    Option[] allowed =
        operation == Operation.DIFFERENCE
            ? new Option[0]
            : new Option[] {Option.WEIGHTS, Option.AGGREGATE};
    return (context, args) -> {
      List<Scored> entries =
          new Algebra(context, Combination.parse(context, args, 2, allowed)).compute(operation);
      return SortedSets.store(
          context,
          args.get(1),
          operation.whenStored,
          entries.size(),
          visitor -> entries.forEach(entry -> visitor.accept(entry.member(), entry.score())));
    };
  }

  static Reply zintercard(Context context, Args args) {
    Combination combination = Combination.parse(context, args, 1, Option.LIMIT);
    long[] count = {0};
    ObjDoubleConsumer<Bytes> filter = common(combination, (member, score) -> count[0]++);
    Operand smallest = combination.smallestFirst().get(0).operand();
    long cursor = 0;
    do {
      cursor = smallest.step(cursor, filter);
    } while (cursor != 0 && count[0] < combination.limit());
    return Reply.of(Math.min(count[0], combination.limit()));
  }

  private List<Scored> compute(Operation operation) {
    switch (operation) {
      case UNION -> unite();
      case INTERSECTION ->
          combination.smallestFirst().get(0).operand().forEach(common(combination, this::add));
      case DIFFERENCE -> subtract();
    }
    return result.entrySet().stream()
        .map(entry -> new Scored(entry.getKey(), entry.getValue()))
        .sorted()
        .toList();
  }

  private void unite() {
    for (Term term : combination.smallestFirst()) {
      term.operand().forEach((member, score) -> add(member, term.weigh(score)));
    }
  }

  private void subtract() {
    List<Term> terms = combination.terms();
    terms.get(0).operand().forEach(this::add);
    for (int i = 1; i < terms.size() && !result.isEmpty(); i++) {
      Operand other = terms.get(i).operand();
      if (other.size() < result.size()) {
        other.forEach((member, score) -> result.remove(member));
      } else {
        result.keySet().removeIf(member -> other.score(member).isPresent());
      }
    }
  }

  /** Takes entries of the smallest operand, and passes on those that all the others have. */
  private static ObjDoubleConsumer<Bytes> common(
      Combination combination, ObjDoubleConsumer<Bytes> visitor) {
    List<Term> terms = combination.smallestFirst();
    return (member, first) -> {
      double score = terms.get(0).weigh(first);
      for (Term term : terms.subList(1, terms.size())) {
        OptionalDouble other = term.operand().score(member);
        if (other.isEmpty()) {
          return;
        }
        // Unlike a union, Redis lets a NaN product reach the aggregate here.
        score = combination.aggregate().apply(score, term.weight() * other.getAsDouble());
      }
      visitor.accept(member, score);
    };
  }

  private void add(Bytes member, double score) {
    int before = result.size();
    result.merge(member, score, combination.aggregate()::apply);
    context.reserveScratch((long) ENTRY_BYTES * (result.size() - before));
  }
}
