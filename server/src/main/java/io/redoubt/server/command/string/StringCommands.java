package io.redoubt.server.command.string;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.ALL;
import static io.redoubt.server.command.KeyRange.FIRST;
import static io.redoubt.server.command.KeyRange.FIRST_TWO;
import static io.redoubt.server.keyspace.Database.NO_DEADLINE;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Expiry;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.string.SetOptions.Option;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.StringValue;
import io.redoubt.server.value.Value;
import java.util.ArrayList;
import java.util.List;

/** The string family, with the handlers that read and write whole values. */
public final class StringCommands {
  private static final Family STRING = new Family("string");
  private static final KeyRange PAIRS = new KeyRange(1, -1, 2);

  public static final List<Command> ROWS =
      List.of(
          STRING.read("get", exactly(2), FIRST, StringCommands::get, FAST),
          STRING.read("mget", atLeast(2), ALL, StringCommands::mget, FAST),
          STRING.write("getdel", exactly(2), FIRST, StringCommands::getdel, FAST),
          STRING.write("getex", atLeast(2), FIRST, StringCommands::getex, FAST),
          STRING.write("getset", exactly(3), FIRST, StringCommands::getset, DENYOOM, FAST),
          STRING.write("set", atLeast(3), FIRST, StringCommands::set, DENYOOM),
          STRING.write("setnx", exactly(3), FIRST, StringCommands::msetnx, DENYOOM, FAST),
          STRING.write("setex", exactly(4), FIRST, setFor(Expiry.EX), DENYOOM),
          STRING.write("psetex", exactly(4), FIRST, setFor(Expiry.PX), DENYOOM),
          STRING.write("mset", atLeast(3), PAIRS, StringCommands::mset, DENYOOM),
          STRING.write("msetnx", atLeast(3), PAIRS, StringCommands::msetnx, DENYOOM),
          STRING.read("strlen", exactly(2), FIRST, Substrings::strlen, FAST),
          STRING.read("getrange", exactly(4), FIRST, Substrings::getrange),
          STRING.read("substr", exactly(4), FIRST, Substrings::getrange),
          STRING.write("setrange", exactly(4), FIRST, Substrings::setrange, DENYOOM),
          STRING.write("append", exactly(3), FIRST, Substrings::append, DENYOOM, FAST),
          STRING.write("incr", exactly(2), FIRST, Counters::incr, DENYOOM, FAST),
          STRING.write("decr", exactly(2), FIRST, Counters::decr, DENYOOM, FAST),
          STRING.write("incrby", exactly(3), FIRST, Counters::incrby, DENYOOM, FAST),
          STRING.write("decrby", exactly(3), FIRST, Counters::decrby, DENYOOM, FAST),
          STRING.write("incrbyfloat", exactly(3), FIRST, Counters::incrbyfloat, DENYOOM, FAST),
          STRING.read("lcs", atLeast(3), FIRST_TWO, Lcs::run));

  private StringCommands() {}

  private static Reply get(Context context, Args args) {
    return context.bulk(context.db().find(args.get(1), StringValue.class));
  }

  private static Reply mget(Context context, Args args) {
    context.reserveScratch((long) args.size() * Reply.OVERHEAD_BYTES);
    List<Reply> values = new ArrayList<>(args.size() - 1);
    for (int i = 1; i < args.size(); i++) {
      Value value = context.db().use(args.get(i));
      values.add(value instanceof StringValue string ? context.bulk(string) : Reply.NIL);
    }
    return Reply.array(values);
  }

  private static Reply getdel(Context context, Args args) {
    Reply value = get(context, args);
    context.db().remove(args.get(1));
    return value;
  }

  private static Reply getex(Context context, Args args) {
    SetOptions options = SetOptions.ofGetex(args);
    Database db = context.db();
    Bytes key = args.get(1);
    Reply value = get(context, args);
    if (args.size() > 2 && db.contains(key)) {
      long deadline = options.deadline(context.now());
      if (deadline <= context.now()) {
        db.remove(key);
      } else if (deadline != NO_DEADLINE || db.deadline(key) != NO_DEADLINE) {
        db.setDeadline(key, deadline);
      }
    }
    return value;
  }

  private static Reply getset(Context context, Args args) {
    Reply old = get(context, args);
    context.db().put(args.get(1), StringValue.of(args.get(2)), NO_DEADLINE, KeyEvent.SET);
    return old;
  }

  private static Reply set(Context context, Args args) {
    SetOptions options = SetOptions.ofSet(args);
    Database db = context.db();
    Bytes key = args.get(1);
    long deadline =
        options.has(Option.KEEPTTL) ? db.deadline(key) : options.deadline(context.now());
    Reply reply = options.has(Option.GET) ? get(context, args) : Reply.OK;
    if ((options.has(Option.NX) && db.contains(key))
        || (options.has(Option.XX) && !db.contains(key))) {
      return options.has(Option.GET) ? reply : Reply.NIL;
    }
    db.put(key, StringValue.of(args.get(2)), deadline, KeyEvent.SET);
    if (deadline != NO_DEADLINE && !options.has(Option.KEEPTTL)) {
      db.announce(KeyEvent.EXPIRE, key);
    }
    if (deadline < context.now()) {
      db.removeIfExpired(key);
    }
    return reply;
  }

  private static Handler.OnData setFor(Expiry expiry) {
    return (context, args) -> {
      long deadline = expiry.positiveDeadline(args, 2, context.now());
      context.db().put(args.get(1), StringValue.of(args.get(3)), deadline, KeyEvent.SET);
      context.db().announce(KeyEvent.EXPIRE, args.get(1));
      return Reply.OK;
    };
  }

  private static Reply mset(Context context, Args args) {
    requirePairs(args, "mset");
    putPairs(context.db(), args);
    return Reply.OK;
  }

  private static Reply msetnx(Context context, Args args) {
    requirePairs(args, "msetnx");
    for (int i = 1; i < args.size(); i += 2) {
      if (context.db().contains(args.get(i))) {
        return Reply.ZERO;
      }
    }
    putPairs(context.db(), args);
    return Reply.ONE;
  }

  private static void requirePairs(Args args, String command) {
    if (args.size() % 2 == 0) {
      throw CommandException.wrongArity(command);
    }
  }

  private static void putPairs(Database db, Args args) {
    for (int i = 1; i < args.size(); i += 2) {
      db.put(args.get(i), StringValue.of(args.get(i + 1)), NO_DEADLINE, KeyEvent.SET);
    }
  }
}
