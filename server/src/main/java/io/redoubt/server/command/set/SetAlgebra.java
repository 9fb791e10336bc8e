package io.redoubt.server.command.set;

import static io.redoubt.server.keyspace.Database.NO_DEADLINE;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.set.SetValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;

/** Intersections, unions and differences. A missing key is an empty set. */
final class SetAlgebra {
  /** An intersection with a limit looks at this many members before it checks the limit. */
  private static final int STEP = 64;

  private SetAlgebra() {}

  static Reply sinter(Context context, Args args) {
    List<Reply> members = new ArrayList<>();
    intersect(
        distinctSets(context, args.from(1)),
        Long.MAX_VALUE,
        member -> members.add(context.element(member)));
    return Reply.set(members);
  }

  static Reply sintercard(Context context, Args args) {
    long keys =
        Parse.integerIn(args.get(1), 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
    if (keys > args.size() - 2) {
      throw new CommandException("ERR Number of keys can't be greater than number of args");
    }
    long limit = 0;
    for (int i = 2 + (int) keys; i < args.size(); i += 2) {
      if (!args.get(i).is("limit")) {
        throw CommandException.syntax();
      }
      limit =
          Parse.integerIn(
              Parse.operand(args, i + 1), 0, Long.MAX_VALUE, "ERR LIMIT can't be negative");
    }
    List<SetValue> sets = distinctSets(context, args.from(2).subList(0, (int) keys));
    return Reply.of(intersect(sets, limit == 0 ? Long.MAX_VALUE : limit, member -> {}));
  }

  static Reply sinterstore(Context context, Args args) {
    SetBuilder result = SetBuilder.stored(context, SetValue.emptyOfStrings());
    intersect(distinctSets(context, args.from(2)), Long.MAX_VALUE, result::add);
    return store(
        context,
        args,
        KeyEvent.SINTERSTORE,
        result.build().asIntegersIfPossible(context.encodings()));
  }

  static Reply sunion(Context context, Args args) {
    return SetCommands.members(context, union(context, args.from(1), SetBuilder.scratch(context)));
  }

  static Reply sunionstore(Context context, Args args) {
    return store(
        context,
        args,
        KeyEvent.SUNIONSTORE,
        union(context, args.from(2), SetBuilder.stored(context, SetValue.empty())));
  }

  static Reply sdiff(Context context, Args args) {
    return SetCommands.members(
        context, difference(context, args.from(1), SetBuilder.scratch(context)));
  }

  static Reply sdiffstore(Context context, Args args) {
    return store(
        context,
        args,
        KeyEvent.SDIFFSTORE,
        difference(context, args.from(2), SetBuilder.stored(context, SetValue.empty())));
  }

  /** Visits the common members until it has found the limit or more. Counts up to the limit. */
  private static long intersect(List<SetValue> sets, long limit, Consumer<Bytes> visitor) {
    sets.sort(Comparator.comparingInt(SetValue::size));
    List<SetValue> others = sets.subList(1, sets.size());
    var filter =
        new Consumer<Bytes>() {
          long found;

          @Override
          public void accept(Bytes member) {
            if (others.stream().allMatch(other -> other.contains(member))) {
              found++;
              visitor.accept(member);
            }
          }
        };
    long cursor = 0;
    do {
      cursor = sets.get(0).scan(cursor, STEP, filter);
    } while (cursor != 0 && filter.found < limit);
    return Math.min(filter.found, limit);
  }

  private static SetValue union(Context context, List<Bytes> keys, SetBuilder result) {
    distinctSets(context, keys).forEach(set -> set.forEach(result::add));
    return result.build();
  }

  private static SetValue difference(Context context, List<Bytes> keys, SetBuilder result) {
    List<SetValue> sets = distinctSets(context, keys);
    SetValue first = sets.get(0);
    if (keys.lastIndexOf(keys.get(0)) > 0) {
      return result.build();
    }
    List<SetValue> others = sets.stream().skip(1).filter(set -> set.size() > 0).toList();
    // Redis's choice, which shows in the result's encoding. Lookups stop halfway, on average.
    long lookups = first.size() * (others.size() + 1L) / 2;
    if (lookups <= sets.stream().mapToLong(SetValue::size).sum()) {
      first.forEach(
          member -> {
            if (others.stream().noneMatch(other -> other.contains(member))) {
              result.add(member);
            }
          });
    } else {
      first.forEach(result::add);
      others.forEach(other -> other.forEach(result::remove));
    }
    return result.build();
  }

  /** Each key's set once, in order, so that naming a large set again and again costs nothing. */
  private static List<SetValue> distinctSets(Context context, List<Bytes> keys) {
    context.reserveScratch(2L * keys.size() * Reply.OVERHEAD_BYTES);
    List<SetValue> sets = new ArrayList<>();
    new LinkedHashSet<>(keys).forEach(key -> sets.add(SetCommands.find(context, key)));
    return sets;
  }

  private static Reply store(Context context, Args args, KeyEvent event, SetValue result) {
    context.db().put(args.get(1), result, NO_DEADLINE, event);
    return Reply.of(result.size());
  }
}
