package io.redoubt.server.command.string;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Span;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.StringValue;
import java.util.Objects;

/** Reads and writes parts of strings. */
public final class Substrings {
  private Substrings() {}

  /** The string at the key, to read only. A missing key reads as empty. */
  public static StringValue findOrEmpty(Context context, Bytes key) {
    return Objects.requireNonNullElse(
        context.db().find(key, StringValue.class), StringValue.empty());
  }

  /**
   * The string at the key, or a new one, once there is room for it to reach {@code length}. Pass
   * the result of the change to {@link Database#update}.
   */
  public static StringValue editUpTo(Context context, Bytes key, long length) {
    long growth = length - findOrEmpty(context, key).length();
    if (growth > 0) {
      context.reserve(growth);
    }
    return Objects.requireNonNullElse(
        context.db().edit(key, StringValue.class), StringValue.empty());
  }

  /** Refuses {@code length} bytes at {@code offset} if they would make a string too long. */
  public static void requireAllowedLength(Context context, long offset, int length) {
    if (offset > context.limits().maxStringBytes() - length) {
      throw new CommandException("ERR string exceeds maximum allowed size (proto-max-bulk-len)");
    }
  }

  static Reply strlen(Context context, Args args) {
    return Reply.of(findOrEmpty(context, args.get(1)).length());
  }

  static Reply getrange(Context context, Args args) {
    long first = Parse.integer(args.get(2));
    long last = Parse.integer(args.get(3));
    StringValue string = findOrEmpty(context, args.get(1));
    if (Span.isReversed(first, last)) {
      return Reply.bulk(Bytes.EMPTY);
    }
    Span span = Span.clamped(first, last, string.length());
    context.reserveScratch(span.length());
    return Reply.bulk(string.slice((int) span.from(), (int) span.to()));
  }

  static Reply setrange(Context context, Args args) {
    long offset = Parse.integer(args.get(2));
    if (offset < 0) {
      throw new CommandException("ERR offset is out of range");
    }
    Bytes data = args.get(3);
    StringValue old = findOrEmpty(context, args.get(1));
    return data.isEmpty()
        ? Reply.of(old.length())
        : write(context, args.get(1), offset, data, KeyEvent.SETRANGE);
  }

  static Reply append(Context context, Args args) {
    Bytes key = args.get(1);
    Bytes data = args.get(2);
    StringValue old = context.db().find(key, StringValue.class);
    if (old != null) {
      return write(context, key, old.length(), data, KeyEvent.APPEND);
    }
    context.db().update(key, StringValue.of(data), KeyEvent.APPEND);
    return Reply.of(data.length());
  }

  private static Reply write(Context context, Bytes key, long offset, Bytes data, KeyEvent event) {
    requireAllowedLength(context, offset, data.length());
    StringValue written = editUpTo(context, key, offset + data.length()).write((int) offset, data);
    context.db().update(key, written, event);
    return Reply.of(written.length());
  }
}
