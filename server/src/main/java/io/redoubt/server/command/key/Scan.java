package io.redoubt.server.command.key;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Gather;
import io.redoubt.server.command.Glob;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.Database;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options of SCAN, and the listing of keys by them.
 *
 * <p>A cursor is a group's number above that group's own cursor. It stays below 2^53, since some
 * clients hold it in a double.
 *
 * @param pattern what keys must match
 * @param type what values must be, or null for any
 */
record Scan(long cursor, long count, Bytes pattern, @Nullable Bytes type) {
  private static final int DEFAULT_COUNT = 10;
  private static final Bytes ANY_KEY = Bytes.utf8("*");
  private static final long IN_GROUP = (1L << Database.CURSOR_BITS) - 1;

  /** A listed key is a view of the stored one, in a reply, in a list. */
  private static final int LISTED_KEY_BYTES = 3 * Reply.OVERHEAD_BYTES;

  private static final int MAX_CURSOR_BYTES = 64;
  private static final Pattern CURSOR = Pattern.compile("(?:[+-]?[0-9]+)?");

  private enum Option {
    COUNT,
    MATCH,
    TYPE
  }

  /** One group's part of KEYS. */
  static Reply keys(Context context, Args args) {
    List<Reply> keys = new ArrayList<>();
    new Scan(0, Long.MAX_VALUE, args.get(1), null).list(context, keys);
    return Reply.array(keys);
  }

  /** One group's part of SCAN. The cursor that it returns is the group's own. */
  static Reply inGroup(Context context, Args args) {
    List<Reply> keys = new ArrayList<>();
    return page(parse(args).list(context, keys), keys);
  }

  /** Goes on into the next group while COUNT is not used up. */
  static CompletableFuture<Reply> gather(Gather.Groups groups, Args args) {
    Scan scan = parse(args);
    return scan.collect(groups, scan.cursor, new ArrayList<>());
  }

  private static Scan parse(Args args) {
    long cursor = parseCursor(args.get(1));
    long count = DEFAULT_COUNT;
    Bytes pattern = ANY_KEY;
    Bytes type = null;
    for (int i = 2; i < args.size(); i += 2) {
      Bytes operand = Parse.operand(args, i + 1);
      switch (Parse.keyword(args.get(i), Option.values())) {
        case COUNT -> count = Parse.integer(operand);
        case MATCH -> pattern = operand;
        case TYPE -> type = operand;
      }
      if (count < 1) {
        throw CommandException.syntax();
      }
    }
    return new Scan(cursor, count, pattern, type);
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

  private static Reply page(long next, List<Reply> keys) {
    return Reply.array(Reply.bulk(Bytes.decimal(next)), Reply.array(keys));
  }

  /** Adds this group's keys, and returns its next cursor. */
  private long list(Context context, List<Reply> keys) {
    Database.Visitor filter =
        (key, value, deadline) -> {
          if ((type == null || type.is(value.type())) && Glob.matches(pattern, key, false)) {
            context.reserveScratch(LISTED_KEY_BYTES + (long) key.length());
            keys.add(Reply.bulk(key));
          }
        };
    return context.db().scan(cursor & IN_GROUP, count, filter);
  }

  private CompletableFuture<Reply> collect(Gather.Groups groups, long from, List<Reply> keys) {
    long group = from >>> Database.CURSOR_BITS;
    if (group >= groups.count()) {
      return completedFuture(page(0, keys));
    }
    if (keys.size() >= count) {
      return completedFuture(page(from, keys));
    }
    return groups
        .run((int) group, request(from & IN_GROUP, count - keys.size()))
        .thenCompose(
            reply -> {
              if (Gathers.isError(reply)) {
                return completedFuture(reply);
              }
              List<Reply> page = Gathers.items(reply);
              keys.addAll(Gathers.items(page.get(1)));
              long next = Parse.integer(((Reply.Bulk) page.get(0)).bytes());
              return next == 0
                  ? collect(groups, (group + 1) << Database.CURSOR_BITS, keys)
                  : completedFuture(page((group << Database.CURSOR_BITS) | next, keys));
            });
  }

  private Args request(long from, long wanted) {
    List<Bytes> parts = new ArrayList<>();
    Collections.addAll(parts, Bytes.utf8("scan"), Bytes.decimal(from));
    Collections.addAll(parts, Bytes.utf8("count"), Bytes.decimal(wanted));
    Collections.addAll(parts, Bytes.utf8("match"), pattern);
    if (type != null) {
      Collections.addAll(parts, Bytes.utf8("type"), type);
    }
    return Args.of(parts);
  }
}
