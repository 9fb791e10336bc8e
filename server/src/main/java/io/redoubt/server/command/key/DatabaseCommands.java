package io.redoubt.server.command.key;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.Flag.READONLY;
import static io.redoubt.server.command.Flag.WRITE;
import static io.redoubt.server.command.key.KeyCommands.GENERIC;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Gather;
import io.redoubt.server.command.Gathers;
import io.redoubt.server.command.Parse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The commands on whole databases. A handler does one group's part, and a gather joins them. */
public final class DatabaseCommands {
  private static final Family SERVER = new Family("server");
  private static final Family CLUSTER = new Family("cluster");
  private static final Gather SUM = Gathers.read(DatabaseCommands::sum);
  private static final Gather JOIN = Gathers.read(DatabaseCommands::join);
  private static final Gather RACE = Gathers.read(DatabaseCommands::winner);
  private static final Gather ALL_OK = Gathers::write;

  public static final List<Command> ROWS =
      List.of(
          GENERIC.gathered("scan", atLeast(2), Scan::gather, Scan::inGroup, READONLY),
          GENERIC.gathered("keys", exactly(2), JOIN, Scan::keys, READONLY),
          GENERIC.gathered("randomkey", exactly(1), RACE, DatabaseCommands::nominate, READONLY),
          SERVER.gathered("dbsize", exactly(1), SUM, DatabaseCommands::dbsize, READONLY, FAST),
          SERVER.gathered("flushdb", atLeast(1), ALL_OK, DatabaseCommands::flushdb, WRITE),
          SERVER.gathered("flushall", atLeast(1), ALL_OK, DatabaseCommands::flushall, WRITE),
          SERVER.gathered("swapdb", exactly(3), ALL_OK, DatabaseCommands::swapdb, WRITE, FAST));

  /** Front ends offer these in cluster mode only. */
  public static final List<Command> SLOT_ROWS =
      List.of(
          CLUSTER.gathered(
              "cluster|countkeysinslot", exactly(3), SUM, DatabaseCommands::countInSlot, READONLY),
          CLUSTER.gathered(
              "cluster|getkeysinslot", exactly(4), JOIN, DatabaseCommands::keysInSlot, READONLY));

  private static final Set<String> LISTINGS =
      Stream.concat(ROWS.stream(), SLOT_ROWS.stream())
          .filter(row -> row.is(READONLY))
          .map(Command::name)
          .collect(Collectors.toUnmodifiableSet());

  private DatabaseCommands() {}

  /** Whether the command counts or names keys, so that it also makes sense for only some groups. */
  public static boolean listsKeys(Command command) {
    return LISTINGS.contains(command.name());
  }

  private static Reply countInSlot(Context context, Args args) {
    long slot = Parse.integer(args.get(2));
    if (slot < 0 || slot >= Slots.COUNT) {
      throw new CommandException("ERR Invalid slot");
    }
    long[] count = {0};
    context.db().forEachInSlot((int) slot, (key, value, deadline) -> count[0]++);
    return Reply.of(count[0]);
  }

  private static Reply keysInSlot(Context context, Args args) {
    long slot = Parse.integer(args.get(2));
    long most = Parse.integer(args.get(3));
    if (slot < 0 || slot >= Slots.COUNT || most < 0) {
      throw new CommandException("ERR Invalid slot or number of keys");
    }
    List<Reply> keys = new ArrayList<>();
    context
        .db()
        .forEachInSlot(
            (int) slot,
            (key, value, deadline) -> {
              if (keys.size() < most) {
                keys.add(context.element(key));
              }
            });
    return Reply.array(keys);
  }

  private static Reply dbsize(Context context, Args args) {
    return Reply.of(context.db().size());
  }

  private static Reply sum(List<Reply> sizes) {
    return Reply.of(sizes.stream().mapToLong(Gathers::number).sum());
  }

  private static Reply join(List<Reply> lists) {
    return Reply.array(lists.stream().map(Gathers::items).flatMap(List::stream).toList());
  }

  /**
   * A random key, with a finishing time drawn at a rate of the group's size. A group then wins the
   * race with a chance in proportion to its keys. Positive doubles sort as their bits do.
   */
  private static Reply nominate(Context context, Args args) {
    Bytes key = context.db().randomKey(context.random());
    if (key == null) {
      return Reply.array(Reply.NIL, Reply.of(Long.MAX_VALUE));
    }
    double time = -StrictMath.log1p(-context.random().nextDouble()) / context.db().size();
    return Reply.array(Reply.bulk(key), Reply.of(Double.doubleToLongBits(time)));
  }

  private static Reply winner(List<Reply> nominees) {
    return nominees.stream()
        .map(Gathers::items)
        .min(Comparator.comparingLong(nominee -> Gathers.number(nominee.get(1))))
        .map(nominee -> nominee.get(0))
        .orElse(Reply.NIL);
  }

  private static Reply flushdb(Context context, Args args) {
    checkFlushMode(args);
    context.keyspace().flush(context.databaseNumber());
    return Reply.OK;
  }

  private static Reply flushall(Context context, Args args) {
    checkFlushMode(args);
    IntStream.range(0, Invocation.DATABASES).forEach(context.keyspace()::flush);
    return Reply.OK;
  }

  /** Both modes take constant time, and leave the rest to the garbage collector. */
  private static void checkFlushMode(Args args) {
    boolean known = args.size() == 2 && (args.get(1).is("sync") || args.get(1).is("async"));
    if (args.size() > 1 && !known) {
      throw CommandException.syntax();
    }
  }

  private static Reply swapdb(Context context, Args args) {
    long first = index(args.get(1), "ERR invalid first DB index");
    long second = index(args.get(2), "ERR invalid second DB index");
    context.keyspace().swap(Parse.database(first), Parse.database(second));
    return Reply.OK;
  }

  private static long index(Bytes text, String error) {
    return Parse.integerIn(text, Integer.MIN_VALUE, Integer.MAX_VALUE, error);
  }
}
