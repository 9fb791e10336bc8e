package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.value.CollectionValue;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What SCAN, HSCAN, SSCAN and ZSCAN have in common: their arguments and the shape of their reply.
 *
 * @param pattern what keys, fields or members must match
 * @param type what values must be, or null for any. Only SCAN has this option.
 */
public record ScanOptions(long cursor, long count, Bytes pattern, @Nullable Bytes type) {
  /** The {@link Context#work} of coming to a key, field or member. */
  public static final int VISIT_STEPS = 10;

  private static final int DEFAULT_COUNT = 10;
  private static final Bytes ANYTHING = Bytes.utf8("*");
  private static final int MAX_CURSOR_BYTES = 64;
  private static final Pattern CURSOR = Pattern.compile("(?:[+-]?[0-9]+)?");

  private enum Option {
    COUNT,
    MATCH,
    TYPE
  }

  /** One step through a collection. */
  public interface Step<V> {
    /**
     * Visits about {@code count} elements, and returns the next cursor, or 0 at the end.
     *
     * @param visitor takes a field or member, and what follows it in the reply, if anything does
     */
    long scan(V collection, long cursor, long count, BiConsumer<Bytes, @Nullable Bytes> visitor);
  }

  /** The arguments of SCAN. */
  public static ScanOptions ofKeys(Args args) {
    return parse(parseCursor(args.get(1)), args, 2, Option.values());
  }

  /** The whole of HSCAN, SSCAN or ZSCAN. As in Redis, a missing key hides bad options. */
  public static <V extends CollectionValue> Handler.OnData handler(Class<V> type, Step<V> step) {
    return (context, args) -> {
      long cursor = parseCursor(args.get(2));
      V collection = context.db().find(args.get(1), type);
      if (collection == null) {
        return page(0, List.of());
      }
      ScanOptions options = parse(cursor, args, 3, Option.COUNT, Option.MATCH);
      List<Reply> items = new ArrayList<>();
      BiConsumer<Bytes, @Nullable Bytes> filter =
          (name, value) -> {
            context.work(VISIT_STEPS);
            if (options.matches(context, name)) {
              items.add(context.element(name));
              if (value != null) {
                items.add(context.element(value));
              }
            }
          };
      return page(step.scan(collection, cursor, options.count, filter), items);
    };
  }

  public static Reply page(long next, List<Reply> items) {
    return Reply.array(Reply.bulk(Bytes.decimal(next)), Reply.array(items));
  }

  public boolean matches(Context context, Bytes name) {
    return Glob.matches(pattern, name, false, context::work);
  }

  private static ScanOptions parse(long cursor, Args args, int from, Option... allowed) {
    long count = DEFAULT_COUNT;
    Bytes pattern = ANYTHING;
    Bytes type = null;
    for (int i = from; i < args.size(); i += 2) {
      Bytes operand = Parse.operand(args, i + 1);
      switch (Parse.keyword(args.get(i), allowed)) {
        case COUNT -> count = Parse.integer(operand);
        case MATCH -> pattern = operand;
        case TYPE -> type = operand;
      }
      if (count < 1) {
        throw CommandException.syntax();
      }
    }
    return new ScanOptions(cursor, count, pattern, type);
  }

  /** As {@code strtoul} reads it: an empty cursor is zero, and a negative one wraps around. */
  private static long parseCursor(Bytes text) {
    if (text.length() <= MAX_CURSOR_BYTES && CURSOR.matcher(text.latin1()).matches()) {
      BigInteger cursor = text.isEmpty() ? BigInteger.ZERO : new BigInteger(text.latin1());
      if (cursor.abs().bitLength() <= Long.SIZE) {
        return cursor.longValue();
      }
    }
    throw new CommandException("ERR invalid cursor");
  }
}
