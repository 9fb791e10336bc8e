package io.redoubt.server.command.key;

import static io.redoubt.server.keyspace.Database.NO_DEADLINE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Expiry;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.string.Substrings;
import io.redoubt.server.keyspace.Accesses;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.DumpCodec;
import io.redoubt.server.value.StringValue;
import io.redoubt.server.value.Value;
import java.util.EnumMap;
import java.util.Map;

/** The handlers of DUMP and RESTORE. */
final class Dumps {
  private enum Option {
    REPLACE,
    ABSTTL,
    IDLETIME,
    FREQ
  }

  private Dumps() {}

  static Reply dump(Context context, Args args) {
    Value value = context.db().find(args.get(1));
    if (value == null) {
      return Reply.NIL;
    }
    context.reserveScratch(2 * value.footprint());
    return Reply.bulk(DumpCodec.pack(value));
  }

  static Reply restore(Context context, Args args) {
    Map<Option, Long> options = options(args);
    Database db = context.db();
    Bytes key = args.get(1);
    if (!options.containsKey(Option.REPLACE) && db.contains(key)) {
      throw new CommandException("BUSYKEY Target key name already exists.");
    }
    long ttl = Parse.integer(args.get(2));
    if (ttl < 0) {
      throw new CommandException("ERR Invalid TTL value, must be >= 0");
    }
    Value value = decode(context, args.get(3));
    Expiry expiry = options.containsKey(Option.ABSTTL) ? Expiry.PXAT : Expiry.PX;
    long deadline = ttl == 0 ? NO_DEADLINE : expiry.deadline(ttl, context.now(), args);
    if (deadline <= context.now()) {
      db.remove(key);
    } else {
      // A short payload can stand for a long run of zero bytes.
      context.reserve(value.footprint());
      db.recreate(key, value, deadline, KeyEvent.RESTORE);
      Accesses.Use fresh = db.useOf(key);
      long idleMillis = SECONDS.toMillis(options.getOrDefault(Option.IDLETIME, 0L));
      db.setUse(
          key,
          new Accesses.Use(
              idleMillis, options.getOrDefault(Option.FREQ, (long) fresh.frequency()).intValue()));
    }
    return Reply.OK;
  }

  /** Each option with its number, or with 0 if it takes none. */
  private static Map<Option, Long> options(Args args) {
    Map<Option, Long> options = new EnumMap<>(Option.class);
    for (int i = 4; i < args.size(); i++) {
      Option option = Parse.keyword(args.get(i), Option.values());
      options.put(option, 0L);
      if (options.containsKey(Option.IDLETIME) && options.containsKey(Option.FREQ)) {
        throw CommandException.syntax();
      }
      long number =
          option == Option.IDLETIME || option == Option.FREQ
              ? Parse.integer(Parse.operand(args, ++i))
              : 0;
      options.put(option, number);
      if (option == Option.IDLETIME && number < 0) {
        throw new CommandException("ERR Invalid IDLETIME value, must be >= 0");
      }
      if (option == Option.FREQ && number >>> Byte.SIZE != 0) {
        throw new CommandException("ERR Invalid FREQ value, must be >= 0 and <= 255");
      }
    }
    return options;
  }

  private static Value decode(Context context, Bytes payload) {
    if (!DumpCodec.isIntact(payload)) {
      throw new CommandException("ERR DUMP payload version or checksum are wrong");
    }
    try {
      Value value = DumpCodec.unpack(payload, context.encodings(), context::reserveScratch);
      if (!(value instanceof StringValue string)) {
        return value;
      }
      Substrings.requireAllowedLength(context, 0, string.length());
      // As in Redis, the content picks the encoding. The payload's word for it is not trusted.
      boolean longAndChunked =
          string instanceof ChunkedValue && string.length() > StringValue.MAX_EMBSTR_BYTES;
      return longAndChunked ? string : StringValue.of(string.bytes());
    } catch (MalformedException forged) {
      throw new CommandException("ERR Bad data format");
    }
  }
}
