package io.redoubt.server.command.hash;

import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Sums;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.LongDouble;
import io.redoubt.server.value.hash.HashValue;

/** The commands that change a hash. To the counters, a missing field is zero. */
final class HashWrites {
  private HashWrites() {}

  static Reply hset(Context context, Args args) {
    return Reply.of(putPairs(context, args, "hset"));
  }

  static Reply hmset(Context context, Args args) {
    putPairs(context, args, "hmset");
    return Reply.OK;
  }

  static Reply hsetnx(Context context, Args args) {
    HashValue hash = edit(context, args);
    if (hash.get(args.get(2)) != null) {
      return Reply.ZERO;
    }
    putField(context, args, hash, args.get(3), KeyEvent.HSET);
    return Reply.ONE;
  }

  static Reply hincrby(Context context, Args args) {
    long increment = Parse.integer(args.get(3));
    HashValue hash = edit(context, args);
    Bytes stored = hash.get(args.get(2));
    long old = stored == null ? 0 : Parse.integer(stored, "ERR hash value is not an integer");
    long sum = Sums.of(old, increment);
    putField(context, args, hash, Bytes.decimal(sum), KeyEvent.HINCRBY);
    return Reply.of(sum);
  }

  static Reply hincrbyfloat(Context context, Args args) {
    Sums.payToRead(context, args.get(3).length());
    LongDouble increment = Parse.longDouble(args.get(3));
    if (!increment.isFinite()) {
      throw new CommandException("ERR value is NaN or Infinity");
    }
    HashValue hash = edit(context, args);
    Bytes stored = hash.get(args.get(2));
    Sums.payToRead(context, stored == null ? 0 : stored.length());
    LongDouble old =
        stored == null
            ? LongDouble.ZERO
            : LongDouble.parse(stored)
                .orElseThrow(() -> new CommandException("ERR hash value is not a float"));
    Bytes sum = Sums.of(context, old, increment).format();
    putField(context, args, hash, sum, KeyEvent.HINCRBYFLOAT);
    return Reply.bulk(sum);
  }

  static Reply hdel(Context context, Args args) {
    HashValue hash = edit(context, args);
    int before = hash.size();
    for (int i = 2; i < args.size(); i++) {
      hash = hash.remove(args.get(i));
    }
    if (hash.size() < before) {
      context.db().update(args.get(1), hash, KeyEvent.HDEL);
    }
    return Reply.of(before - hash.size());
  }

  /** Returns the number of fields that are new. */
  private static int putPairs(Context context, Args args, String command) {
    if (args.size() % 2 != 0) {
      throw CommandException.wrongArity(command);
    }
    Encodings encodings = context.encodings();
    HashValue hash = edit(context, args).expecting(args.size() / 2 - 1, encodings);
    int before = hash.size();
    for (int i = 2; i < args.size(); i += 2) {
      hash = hash.put(args.get(i), args.get(i + 1), encodings);
    }
    context.db().update(args.get(1), hash, KeyEvent.HSET);
    return hash.size() - before;
  }

  private static void putField(
      Context context, Args args, HashValue hash, Bytes value, KeyEvent event) {
    context.db().update(args.get(1), hash.put(args.get(2), value, context.encodings()), event);
  }

  private static HashValue edit(Context context, Args args) {
    return requireNonNullElse(context.db().edit(args.get(1), HashValue.class), HashValue.empty());
  }
}
