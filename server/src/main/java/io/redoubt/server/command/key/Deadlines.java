package io.redoubt.server.command.key;

import static io.redoubt.server.keyspace.Database.NO_DEADLINE;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Expiry;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.Database;
import java.util.EnumSet;
import java.util.Set;

/** The handlers of EXPIRE, TTL and their kin. */
final class Deadlines {
  private static final Reply NO_KEY = Reply.of(-2);
  private static final Reply NEVER = Reply.of(-1);
  private static final int MAX_ECHOED_BYTES = 1024;

  /** When a new deadline may replace the old. Having none counts as the latest of all. */
  private enum Condition {
    NX,
    XX,
    GT,
    LT;

    boolean allows(long old, long deadline) {
      return switch (this) {
        case NX -> old == NO_DEADLINE;
        case XX -> old != NO_DEADLINE;
        case GT -> deadline > old;
        case LT -> deadline < old;
      };
    }
  }

  private Deadlines() {}

  static Handler.OnData setter(Expiry expiry) {
    return (context, args) -> expire(context, args, expiry);
  }

  static Handler.OnData getter(Expiry expiry) {
    return (context, args) -> {
      long deadline = context.db().deadline(args.get(1));
      if (deadline == NO_DEADLINE) {
        return context.db().contains(args.get(1)) ? NEVER : NO_KEY;
      }
      return Reply.of(expiry.amount(deadline, context.now()));
    };
  }

  static Reply persist(Context context, Args args) {
    if (context.db().deadline(args.get(1)) == NO_DEADLINE) {
      return Reply.ZERO;
    }
    context.db().setDeadline(args.get(1), NO_DEADLINE);
    return Reply.ONE;
  }

  private static Reply expire(Context context, Args args, Expiry expiry) {
    Set<Condition> conditions = conditions(args);
    long deadline = expiry.deadline(Parse.integer(args.get(2)), context.now(), args);
    Database db = context.db();
    Bytes key = args.get(1);
    if (!db.contains(key)) {
      return Reply.ZERO;
    }
    for (Condition condition : conditions) {
      if (!condition.allows(db.deadline(key), deadline)) {
        return Reply.ZERO;
      }
    }
    if (deadline <= context.now()) {
      db.remove(key);
    } else {
      db.setDeadline(key, deadline);
    }
    return Reply.ONE;
  }

  private static Set<Condition> conditions(Args args) {
    Set<Condition> conditions = EnumSet.noneOf(Condition.class);
    for (int i = 3; i < args.size(); i++) {
      conditions.add(condition(args.get(i)));
    }
    if (conditions.contains(Condition.NX) && conditions.size() > 1) {
      throw new CommandException(
          "ERR NX and XX, GT or LT options at the same time are not compatible");
    }
    if (conditions.contains(Condition.GT) && conditions.contains(Condition.LT)) {
      throw new CommandException("ERR GT and LT options at the same time are not compatible");
    }
    return conditions;
  }

  private static Condition condition(Bytes word) {
    return Parse.findKeyword(word, Condition.values())
        .orElseThrow(
            () ->
                new CommandException(
                    "ERR Unsupported option " + CommandTable.echo(word, MAX_ECHOED_BYTES)));
  }
}
