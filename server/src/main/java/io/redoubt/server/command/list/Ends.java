package io.redoubt.server.command.list;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Blocking;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.MultiPop;
import io.redoubt.server.command.Parse;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.list.End;
import io.redoubt.server.value.list.ListValue;
import io.redoubt.server.wait.Topic;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that push and pop. */
final class Ends {
  static final Handler.OnData LMPOP = MultiPop.handler(End.values(), Ends::popFrom);
  static final Handler.OnData BLMPOP =
      MultiPop.blockingHandler(Topic.Kind.LIST, End.values(), Ends::popFrom);

  private Ends() {}

  static Handler.OnData push(End end) {
    return (context, args) -> pushOnto(editOrEmpty(context, args.get(1)), end, context, args);
  }

  static Handler.OnData pushIfPresent(End end) {
    return (context, args) -> {
      ListValue list = context.db().edit(args.get(1), ListValue.class);
      return list == null ? Reply.ZERO : pushOnto(list, end, context, args);
    };
  }

  static Handler.OnData pop(End end, String name) {
    return (context, args) -> {
      if (args.size() > 3) {
        throw CommandException.wrongArity(name);
      }
      if (args.size() == 2) {
        List<Reply> popped = popFrom(context, args.get(1), end, 1);
        return popped == null ? Reply.NIL : popped.get(0);
      }
      long count = Parse.count(args.get(2));
      List<Reply> popped = popFrom(context, args.get(1), end, count);
      return popped == null ? Reply.Nil.ARRAY : Reply.array(popped);
    };
  }

  static Handler.OnData blockingPop(End end) {
    return (context, args) ->
        Blocking.take(
            context,
            Topic.Kind.LIST,
            Blocking.keysBeforeTimeout(args),
            args.get(args.size() - 1),
            key -> {
              List<Reply> popped = popFrom(context, key, end, 1);
              return popped == null ? null : Reply.array(Reply.bulk(key.copy()), popped.get(0));
            });
  }

  static Reply lmove(Context context, Args args) {
    return move(
        context,
        args,
        Parse.keyword(args.get(3), End.values()),
        Parse.keyword(args.get(4), End.values()));
  }

  static Reply rpoplpush(Context context, Args args) {
    return move(context, args, End.RIGHT, End.LEFT);
  }

  static Reply blmove(Context context, Args args) {
    End from = Parse.keyword(args.get(3), End.values());
    return blockingMove(context, args, from, Parse.keyword(args.get(4), End.values()));
  }

  static Reply brpoplpush(Context context, Args args) {
    return blockingMove(context, args, End.RIGHT, End.LEFT);
  }

  private static Reply blockingMove(Context context, Args args, End from, End to) {
    Reply reply =
        Blocking.take(
            context,
            Topic.Kind.LIST,
            List.of(args.get(1)),
            args.get(args.size() - 1),
            source -> context.db().contains(source) ? move(context, args, from, to) : null);
    // In Redis, a move that may not wait gives the other nil than one that has timed out.
    return reply instanceof Reply.Nil ? Reply.NIL : reply;
  }

  private static Reply move(Context context, Args args, End from, End to) {
    Database db = context.db();
    ListValue source = db.edit(args.get(1), ListValue.class);
    if (source == null) {
      return Reply.NIL;
    }
    ListValue target = editOrEmpty(context, args.get(2));
    List<Bytes> moved = new ArrayList<>(1);
    source.forRange(from == End.LEFT ? 0 : source.size() - 1, 1, moved::add);
    Reply reply = context.element(moved.get(0));
    EncodingLimits limits = context.limits().encodings();
    ListValue rest = source.drop(from, 1, limits);
    if (args.get(1).equals(args.get(2))) {
      // A list that turns is never stored empty, so it keeps its deadline.
      db.update(args.get(2), rest.push(to, moved, limits), pushAt(to));
      db.announce(popAt(from), args.get(1));
    } else {
      db.update(args.get(2), target.push(to, moved, limits), pushAt(to));
      db.update(args.get(1), rest, popAt(from));
    }
    return reply;
  }

  private static Reply pushOnto(ListValue list, End end, Context context, Args args) {
    List<Bytes> elements = new ArrayList<>(args.size() - 2);
    for (int at = 2; at < args.size(); at++) {
      elements.add(args.get(at));
    }
    ListValue longer = list.push(end, elements, context.limits().encodings());
    context.db().update(args.get(1), longer, pushAt(end));
    return Reply.of(longer.size());
  }

  /** The elements in the order that they left, or null if there is no list. */
  private static @Nullable List<Reply> popFrom(Context context, Bytes key, End end, long most) {
    ListValue list = context.db().edit(key, ListValue.class);
    if (list == null) {
      return null;
    }
    int count = (int) Math.min(most, list.size());
    List<Reply> popped =
        ListCommands.elements(context, list, end == End.LEFT ? 0 : list.size() - count, count);
    if (count > 0) {
      context.db().update(key, list.drop(end, count, context.limits().encodings()), popAt(end));
    }
    return end == End.LEFT ? popped : Lists.reverse(popped);
  }

  private static KeyEvent pushAt(End end) {
    return end == End.LEFT ? KeyEvent.LPUSH : KeyEvent.RPUSH;
  }

  private static KeyEvent popAt(End end) {
    return end == End.LEFT ? KeyEvent.LPOP : KeyEvent.RPOP;
  }

  private static ListValue editOrEmpty(Context context, Bytes key) {
    return requireNonNullElse(context.db().edit(key, ListValue.class), ListValue.empty());
  }
}
