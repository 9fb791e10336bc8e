package io.redoubt.server.command.string;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Sums;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.LongDouble;
import io.redoubt.server.value.StringValue;

/** Arithmetic on strings. A missing key counts as zero. */
final class Counters {
  private Counters() {}

  static Reply incr(Context context, Args args) {
    return add(context.db(), args.get(1), 1);
  }

  static Reply decr(Context context, Args args) {
    return add(context.db(), args.get(1), -1);
  }

  static Reply incrby(Context context, Args args) {
    return add(context.db(), args.get(1), Parse.integer(args.get(2)));
  }

  static Reply decrby(Context context, Args args) {
    long decrement = Parse.integer(args.get(2));
    if (decrement == Long.MIN_VALUE) {
      throw new CommandException("ERR decrement would overflow");
    }
    return add(context.db(), args.get(1), -decrement);
  }

  static Reply incrbyfloat(Context context, Args args) {
    StringValue stored = context.db().find(args.get(1), StringValue.class);
    Sums.payToRead(context, args.get(2).length() + (stored == null ? 0L : stored.length()));
    LongDouble old = stored == null ? LongDouble.ZERO : Parse.longDouble(stored);
    Bytes text = Sums.of(context, old, Parse.longDouble(args.get(2))).format();
    context.db().update(args.get(1), StringValue.ofText(text), KeyEvent.INCRBYFLOAT);
    return Reply.bulk(text);
  }

  private static Reply add(Database db, Bytes key, long increment) {
    StringValue stored = db.find(key, StringValue.class);
    long old = stored == null ? 0 : Parse.integer(stored);
    long sum = Sums.of(old, increment);
    db.update(key, StringValue.of(sum), KeyEvent.INCRBY);
    return Reply.of(sum);
  }
}
