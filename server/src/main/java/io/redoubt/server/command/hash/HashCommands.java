package io.redoubt.server.command.hash;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.FIRST;
import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.RandomPicks;
import io.redoubt.server.command.ScanOptions;
import io.redoubt.server.value.ElementTable.Entry;
import io.redoubt.server.value.hash.HashValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The hash family, with the handlers that read. */
public final class HashCommands {
  private static final Family HASH = new Family("hash");

  public static final List<Command> ROWS =
      List.of(
          HASH.read("hget", exactly(3), FIRST, HashCommands::hget, FAST),
          HASH.read("hmget", atLeast(3), FIRST, HashCommands::hmget, FAST),
          HASH.read("hexists", exactly(3), FIRST, HashCommands::hexists, FAST),
          HASH.read("hstrlen", exactly(3), FIRST, HashCommands::hstrlen, FAST),
          HASH.read("hlen", exactly(2), FIRST, HashCommands::hlen, FAST),
          HASH.read("hgetall", exactly(2), FIRST, HashCommands::hgetall),
          HASH.read("hkeys", exactly(2), FIRST, listing(Entry::key)),
          HASH.read("hvals", exactly(2), FIRST, listing(Entry::value)),
          HASH.read("hrandfield", atLeast(2), FIRST, HashCommands::hrandfield),
          HASH.read(
              "hscan", atLeast(3), FIRST, ScanOptions.handler(HashValue.class, HashValue::scan)),
          HASH.write("hset", atLeast(4), FIRST, HashWrites::hset, DENYOOM, FAST),
          HASH.write("hmset", atLeast(4), FIRST, HashWrites::hmset, DENYOOM, FAST),
          HASH.write("hsetnx", exactly(4), FIRST, HashWrites::hsetnx, DENYOOM, FAST),
          HASH.write("hincrby", exactly(4), FIRST, HashWrites::hincrby, DENYOOM, FAST),
          HASH.write("hincrbyfloat", exactly(4), FIRST, HashWrites::hincrbyfloat, DENYOOM, FAST),
          HASH.write("hdel", atLeast(3), FIRST, HashWrites::hdel, FAST));

  private HashCommands() {}

  private static Reply hget(Context context, Args args) {
    return context.element(find(context, args).get(args.get(2)));
  }

  private static Reply hmget(Context context, Args args) {
    HashValue hash = find(context, args);
    List<Reply> values = new ArrayList<>();
    for (int i = 2; i < args.size(); i++) {
      values.add(context.element(hash.get(args.get(i))));
    }
    return Reply.array(values);
  }

  private static Reply hexists(Context context, Args args) {
    return Reply.of(find(context, args).get(args.get(2)) != null);
  }

  private static Reply hstrlen(Context context, Args args) {
    return Reply.of(requireNonNullElse(find(context, args).get(args.get(2)), Bytes.EMPTY).length());
  }

  private static Reply hlen(Context context, Args args) {
    return Reply.of(find(context, args).size());
  }

  private static Reply hgetall(Context context, Args args) {
    List<Reply> items = new ArrayList<>();
    find(context, args).forEachPart(part -> items.add(context.element(part)));
    return Reply.map(items);
  }

  private static Handler.OnData listing(Function<Entry, Bytes> part) {
    return (context, args) -> {
      List<Reply> items = new ArrayList<>();
      find(context, args).forEach(entry -> items.add(context.element(part.apply(entry))));
      return Reply.array(items);
    };
  }

  private static Reply hrandfield(Context context, Args args) {
    if (args.size() == 2) {
      HashValue hash = find(context, args);
      return hash.size() == 0 ? Reply.NIL : context.element(hash.random(context.random()).key());
    }
    RandomPicks picks = RandomPicks.parse(args, "withvalues");
    List<Reply> items = new ArrayList<>();
    picks.pick(
        context,
        find(context, args),
        entry -> {
          items.add(context.element(entry.key()));
          if (picks.withValues()) {
            items.add(context.element(entry.value()));
          }
        });
    return picks.reply(items);
  }

  /** A missing key reads as an empty hash. */
  private static HashValue find(Context context, Args args) {
    return requireNonNullElse(context.db().find(args.get(1), HashValue.class), HashValue.empty());
  }
}
