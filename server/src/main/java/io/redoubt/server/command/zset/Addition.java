package io.redoubt.server.command.zset;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.zset.SortedSetValue;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** One run of ZADD or ZINCRBY. */
final class Addition {
  private enum Option {
    NX,
    XX,
    GT,
    LT,
    CH,
    INCR
  }

  private final Set<Option> options;
  private final Encodings encodings;
  private SortedSetValue set;
  private int added;
  private int changed;

  private Addition(Set<Option> options, Encodings encodings, SortedSetValue set) {
    this.options = options;
    this.encodings = encodings;
    this.set = set;
  }

  static Reply zadd(Context context, Args args) {
    return run(context, args, EnumSet.noneOf(Option.class));
  }

  static Reply zincrby(Context context, Args args) {
    return run(context, args, EnumSet.of(Option.INCR));
  }

  private static Reply run(Context context, Args args, Set<Option> options) {
    int first = readOptions(args, options);
    check(options, args.size() - first);
    double[] scores = new double[(args.size() - first) / 2];
    for (int i = 0; i < scores.length; i++) {
      scores[i] =
          Doubles.parse(args.get(first + 2 * i))
              .orElseThrow(() -> new CommandException("ERR value is not a valid float"));
    }
    Encodings encodings = context.encodings();
    SortedSetValue stored = SortedSets.edit(context, args.get(1));
    Addition addition =
        new Addition(options, encodings, stored.expecting(scores.length, encodings));
    OptionalDouble last = OptionalDouble.empty();
    for (int i = 0; i < scores.length; i++) {
      last = addition.offer(args.get(first + 2 * i + 1), scores[i]);
    }
    if (addition.added + addition.changed > 0) {
      KeyEvent event = options.contains(Option.INCR) ? KeyEvent.ZINCR : KeyEvent.ZADD;
      context.db().update(args.get(1), addition.set, event);
    } else if (stored.size() > 0 && !addition.set.equals(stored)) {
      context.db().reencode(args.get(1), addition.set);
    }
    if (options.contains(Option.INCR)) {
      return Listing.scoreOrNil(last);
    }
    return Reply.of((long) addition.added + (options.contains(Option.CH) ? addition.changed : 0));
  }

  /** Returns the index of the first score. */
  private static int readOptions(Args args, Set<Option> options) {
    int at = 2;
    for (; at < args.size(); at++) {
      Optional<Option> option = Parse.findKeyword(args.get(at), Option.values());
      if (option.isEmpty()) {
        break;
      }
      options.add(option.get());
    }
    return at;
  }

  private static void check(Set<Option> options, int operands) {
    if (operands == 0 || operands % 2 != 0) {
      throw CommandException.syntax();
    }
    boolean nx = options.contains(Option.NX);
    boolean gt = options.contains(Option.GT);
    boolean lt = options.contains(Option.LT);
    if (nx && options.contains(Option.XX)) {
      throw new CommandException("ERR XX and NX options at the same time are not compatible");
    }
    if ((nx && (gt || lt)) || (gt && lt)) {
      throw new CommandException(
          "ERR GT, LT, and/or NX options at the same time are not compatible");
    }
    if (options.contains(Option.INCR) && operands > 2) {
      throw new CommandException("ERR INCR option supports a single increment-element pair");
    }
  }

  /** The member's new score, unless the options forbid it. */
  private OptionalDouble offer(Bytes member, double given) {
    OptionalDouble stored = set.score(member);
    if (options.contains(stored.isPresent() ? Option.NX : Option.XX)) {
      return OptionalDouble.empty();
    }
    if (stored.isEmpty()) {
      set = set.put(member, given, encodings);
      added++;
      return OptionalDouble.of(given);
    }
    double old = stored.getAsDouble();
    double score = options.contains(Option.INCR) ? old + given : given;
    if (Double.isNaN(score)) {
      // INCR has one member only, so nothing has changed yet.
      throw new CommandException("ERR resulting score is not a number (NaN)");
    }
    if ((options.contains(Option.GT) && score <= old)
        || (options.contains(Option.LT) && score >= old)) {
      return OptionalDouble.empty();
    }
    if (score != old) {
      set = set.put(member, score, encodings);
      changed++;
    }
    return OptionalDouble.of(score);
  }
}
