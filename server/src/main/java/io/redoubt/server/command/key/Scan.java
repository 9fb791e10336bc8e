package io.redoubt.server.command.key;

import static io.redoubt.server.command.ScanOptions.page;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Gather;
import io.redoubt.server.command.Gathers;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.ScanOptions;
import io.redoubt.server.keyspace.Database;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The listing of keys, for SCAN and KEYS.
 *
 * <p>A cursor is a group's number above that group's own cursor. It stays below 2^53, since some
 * clients hold it in a double.
 */
record Scan(ScanOptions options) {
  private static final long IN_GROUP = (1L << Database.CURSOR_BITS) - 1;

  /** A listed key is a view of the stored one, in a reply, in a list. */
  private static final int LISTED_KEY_BYTES = 3 * Reply.OVERHEAD_BYTES;

  /** One group's part of KEYS. */
  static Reply keys(Context context, Args args) {
    List<Reply> keys = new ArrayList<>();
    new Scan(new ScanOptions(0, Long.MAX_VALUE, args.get(1), null)).list(context, keys);
    return Reply.array(keys);
  }

  /** One group's part of SCAN. The cursor that it returns is the group's own. */
  static Reply inGroup(Context context, Args args) {
    List<Reply> keys = new ArrayList<>();
    return page(new Scan(ScanOptions.ofKeys(args)).list(context, keys), keys);
  }

  /** Goes on into the next group while COUNT is not used up. */
  static CompletableFuture<Reply> gather(Gather.Groups groups, Args args) {
    ScanOptions options = ScanOptions.ofKeys(args);
    return new Scan(options).collect(groups, options.cursor(), new ArrayList<>());
  }

  /** Adds this group's keys, and returns its next cursor. */
  private long list(Context context, List<Reply> keys) {
    // Paid ahead, since the filter never sees the keys that have expired.
    context.work(ScanOptions.VISIT_STEPS * Math.min(options.count(), context.db().size()));
    Bytes type = options.type();
    Database.Visitor filter =
        (key, value, deadline) -> {
          if ((type == null || type.is(value.type())) && options.matches(context, key)) {
            context.reserveScratch(LISTED_KEY_BYTES + (long) key.length());
            keys.add(Reply.bulk(key));
          }
        };
    return context.db().scan(options.cursor() & IN_GROUP, options.count(), filter);
  }

  private CompletableFuture<Reply> collect(Gather.Groups groups, long from, List<Reply> keys) {
    long group = from >>> Database.CURSOR_BITS;
    if (group >= groups.count()) {
      return completedFuture(page(0, keys));
    }
    // A group that has been begun is finished, even if its leader has changed since.
    if ((from & IN_GROUP) == 0 && !groups.covers((int) group)) {
      return collect(groups, (group + 1) << Database.CURSOR_BITS, keys);
    }
    if (keys.size() >= options.count()) {
      return completedFuture(page(from, keys));
    }
    return groups
        .run((int) group, request(from & IN_GROUP, options.count() - keys.size()))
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
    Collections.addAll(parts, Bytes.utf8("match"), options.pattern());
    if (options.type() != null) {
      Collections.addAll(parts, Bytes.utf8("type"), options.type());
    }
    return Args.of(parts);
  }
}
