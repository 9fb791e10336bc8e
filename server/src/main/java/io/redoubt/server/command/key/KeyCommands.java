package io.redoubt.server.command.key;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.ALL;
import static io.redoubt.server.command.KeyRange.FIRST;
import static io.redoubt.server.command.KeyRange.FIRST_TWO;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Expiry;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.Value;
import java.util.List;
import java.util.function.Predicate;

/** The commands on keys of any type, with the handlers that find, remove, rename and copy them. */
public final class KeyCommands {
  static final Family GENERIC = new Family("generic");

  public static final List<Command> ROWS =
      List.of(
          GENERIC.write("del", atLeast(2), ALL, KeyCommands::del),
          GENERIC.write("unlink", atLeast(2), ALL, KeyCommands::del, FAST),
          GENERIC.read("exists", atLeast(2), ALL, KeyCommands::exists, FAST),
          GENERIC.read("touch", atLeast(2), ALL, KeyCommands::touch, FAST),
          GENERIC.read("type", exactly(2), FIRST, KeyCommands::type, FAST),
          GENERIC.write("rename", exactly(3), FIRST_TWO, KeyCommands::rename),
          GENERIC.write("renamenx", exactly(3), FIRST_TWO, KeyCommands::renamenx, FAST),
          GENERIC.write("copy", atLeast(3), FIRST_TWO, KeyCommands::copy, DENYOOM),
          GENERIC.write("move", exactly(3), FIRST, KeyCommands::move, FAST),
          GENERIC.read("dump", exactly(2), FIRST, Dumps::dump),
          GENERIC.write("restore", atLeast(4), FIRST, Dumps::restore, DENYOOM),
          GENERIC.write("expire", atLeast(3), FIRST, Deadlines.setter(Expiry.EX), FAST),
          GENERIC.write("pexpire", atLeast(3), FIRST, Deadlines.setter(Expiry.PX), FAST),
          GENERIC.write("expireat", atLeast(3), FIRST, Deadlines.setter(Expiry.EXAT), FAST),
          GENERIC.write("pexpireat", atLeast(3), FIRST, Deadlines.setter(Expiry.PXAT), FAST),
          GENERIC.write("persist", exactly(2), FIRST, Deadlines::persist, FAST),
          GENERIC.read("ttl", exactly(2), FIRST, Deadlines.getter(Expiry.EX), FAST),
          GENERIC.read("pttl", exactly(2), FIRST, Deadlines.getter(Expiry.PX), FAST),
          GENERIC.read("expiretime", exactly(2), FIRST, Deadlines.getter(Expiry.EXAT), FAST),
          GENERIC.read("pexpiretime", exactly(2), FIRST, Deadlines.getter(Expiry.PXAT), FAST));

  private KeyCommands() {}

  private static Reply del(Context context, Args args) {
    return countKeys(args, context.db()::remove);
  }

  private static Reply touch(Context context, Args args) {
    return countKeys(args, key -> context.db().use(key) != null);
  }

  private static Reply exists(Context context, Args args) {
    return countKeys(args, context.db()::contains);
  }

  private static Reply countKeys(Args args, Predicate<Bytes> action) {
    long count = 0;
    for (int i = 1; i < args.size(); i++) {
      count += action.test(args.get(i)) ? 1 : 0;
    }
    return Reply.of(count);
  }

  private static Reply type(Context context, Args args) {
    Value value = context.db().find(args.get(1));
    return new Reply.Status(value == null ? "none" : value.type());
  }

  private static Reply rename(Context context, Args args) {
    requireKey(context, args.get(1));
    if (!args.get(1).equals(args.get(2))) {
      context.db().rename(args.get(1), args.get(2));
    }
    return Reply.OK;
  }

  private static Reply renamenx(Context context, Args args) {
    requireKey(context, args.get(1));
    if (context.db().contains(args.get(2))) {
      return Reply.ZERO;
    }
    context.db().rename(args.get(1), args.get(2));
    return Reply.ONE;
  }

  private static Reply copy(Context context, Args args) {
    int number = context.databaseNumber();
    boolean replace = false;
    for (int i = 3; i < args.size(); i++) {
      if (args.get(i).is("replace")) {
        replace = true;
      } else if (args.get(i).is("db")) {
        number = Parse.database(Parse.operand(args, ++i));
      } else {
        throw CommandException.syntax();
      }
    }
    Bytes key = args.get(1);
    Bytes newKey = args.get(2);
    if (number == context.databaseNumber() && key.equals(newKey)) {
      throw sameObjects();
    }
    Database target = context.keyspace().database(number);
    Value value = context.db().use(key);
    if (value == null || (!replace && target.contains(newKey))) {
      return Reply.ZERO;
    }
    context.reserve(value.footprint());
    target.recreate(newKey, value.copy(), context.db().deadline(key), KeyEvent.COPY_TO);
    return Reply.ONE;
  }

  private static Reply move(Context context, Args args) {
    int number = Parse.database(args.get(2));
    if (number == context.databaseNumber()) {
      throw sameObjects();
    }
    Bytes key = args.get(1);
    Database target = context.keyspace().database(number);
    Value value = context.db().find(key);
    if (value == null || target.contains(key)) {
      return Reply.ZERO;
    }
    // Snapshots file a value's chunks under its database, so the target needs a copy of its own.
    context.reserveScratch(value.footprint());
    target.put(key, value.copy(), context.db().deadline(key));
    context.db().remove(key, KeyEvent.MOVE_FROM);
    target.announce(KeyEvent.MOVE_TO, key);
    return Reply.ONE;
  }

  private static void requireKey(Context context, Bytes key) {
    if (!context.db().contains(key)) {
      throw new CommandException("ERR no such key");
    }
  }

  private static CommandException sameObjects() {
    return new CommandException("ERR source and destination objects are the same");
  }
}
