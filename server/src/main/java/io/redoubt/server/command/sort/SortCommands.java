package io.redoubt.server.command.sort;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.MOVABLEKEYS;
import static io.redoubt.server.command.KeyRange.FIRST;
import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.keyspace.WrongTypeException;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.hash.HashValue;
import io.redoubt.server.value.list.End;
import io.redoubt.server.value.list.ListValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sorts a list, a set or a sorted set, and gives or stores what GET names for each element. */
public final class SortCommands {
  private static final Family GENERIC = new Family("generic");

  /** More than a list takes for an element, apart from its bytes. */
  private static final int STORED_ELEMENT_BYTES = 12;

  public static final List<Command> ROWS =
      List.of(
          GENERIC.write("sort", atLeast(2), FIRST, SortCommands::sort, DENYOOM, MOVABLEKEYS),
          GENERIC.read("sort_ro", atLeast(2), FIRST, SortCommands::sortReadOnly, MOVABLEKEYS));

  private SortCommands() {}

  /** The key that a SORT would store to, which no {@code KeyRange} can describe. */
  public static Optional<Bytes> target(Command command, Args args) {
    try {
      return command.name().equals("sort")
          ? Optional.ofNullable(new SortOptions(args, true).store)
          : Optional.empty();
    } catch (CommandException badOptions) {
      return Optional.empty();
    }
  }

  static void requireOwned(Context context, Bytes key) {
    if (!context.owns(key)) {
      throw CommandException.crossesGroups("sort");
    }
  }

  private static Reply sort(Context context, Args args) {
    SortOptions options = new SortOptions(args, true);
    Bytes target = options.store;
    return target == null
        ? reply(context, args.get(1), options)
        : store(context, args.get(1), options, target);
  }

  private static Reply sortReadOnly(Context context, Args args) {
    return reply(context, args.get(1), new SortOptions(args, false));
  }

  private static Reply reply(Context context, Bytes key, SortOptions options) {
    List<Reply> results = new ArrayList<>();
    forEachResult(context, key, options, result -> results.add(context.element(result)));
    return Reply.array(results);
  }

  private static Reply store(Context context, Bytes key, SortOptions options, Bytes target) {
    requireOwned(context, target);
    List<Bytes> results = new ArrayList<>();
    forEachResult(
        context,
        key,
        options,
        result -> {
          Bytes element = requireNonNullElse(result, Bytes.EMPTY);
          context.reserveScratch((long) Reply.OVERHEAD_BYTES + element.length());
          results.add(element);
        });
    context.reserve(
        results.stream()
            .mapToLong(element -> STORED_ELEMENT_BYTES + (long) element.length())
            .sum());
    ListValue list = ListValue.empty().push(End.RIGHT, results, context.limits().encodings());
    context.db().put(target, list, Database.NO_DEADLINE, KeyEvent.SORTSTORE);
    return Reply.of(results.size());
  }

  private static void forEachResult(
      Context context, Bytes key, SortOptions options, Consumer<@Nullable Bytes> results) {
    CollectionValue source = context.db().find(key, CollectionValue.class);
    if (source == null) {
      return;
    }
    if (source instanceof HashValue) {
      throw new WrongTypeException();
    }
    for (Bytes element : Ordering.select(context, source, options)) {
      if (options.gets.isEmpty()) {
        results.accept(element);
      }
      for (KeyPattern get : options.gets) {
        results.accept(get.lookUp(context, element));
      }
    }
  }
}
