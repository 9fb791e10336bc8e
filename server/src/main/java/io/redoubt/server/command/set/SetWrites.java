package io.redoubt.server.command.set;

import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.RandomPicks;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.set.SetValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that add and remove members. */
final class SetWrites {
  private SetWrites() {}

  static Reply sadd(Context context, Args args) {
    return Reply.of(add(context, args.get(1), args.from(2)));
  }

  static @Nullable Reply ifAllPresent(Context context, Args args) {
    SetValue set = SetCommands.find(context, args.get(1));
    for (int i = 2; i < args.size(); i++) {
      if (!set.contains(args.get(i))) {
        return null;
      }
    }
    return Reply.ZERO;
  }

  static Reply srem(Context context, Args args) {
    return Reply.of(remove(context, args.get(1), args.from(2), KeyEvent.SREM));
  }

  static Reply smove(Context context, Args args) {
    Bytes source = args.get(1);
    Bytes target = args.get(2);
    SetValue set = SetCommands.find(context, source);
    if (set.size() == 0) {
      return Reply.ZERO;
    }
    SetCommands.find(context, target); // A wrong type is refused before any change.
    boolean present = set.contains(args.get(3));
    if (present && !source.equals(target)) {
      remove(context, source, args.from(3), KeyEvent.SREM);
      add(context, target, args.from(3));
    }
    return Reply.of(present);
  }

  static Reply spop(Context context, Args args) {
    if (args.size() > 3) {
      throw CommandException.syntax();
    }
    return args.size() == 2
        ? popOne(context, args.get(1))
        : popMany(context, args.get(1), Parse.count(args.get(2)));
  }

  private static Reply popOne(Context context, Bytes key) {
    SetValue set = SetCommands.find(context, key);
    if (set.size() == 0) {
      return Reply.NIL;
    }
    Bytes member = set.random(context.random());
    Reply reply = context.element(member);
    remove(context, key, List.of(member), KeyEvent.SPOP);
    return reply;
  }

  private static Reply popMany(Context context, Bytes key, long count) {
    SetValue set = SetCommands.find(context, key);
    if (count >= set.size()) {
      Reply all = SetCommands.members(context, set);
      context.db().update(key, SetValue.empty(), KeyEvent.SPOP);
      return all;
    }
    List<Bytes> members = new ArrayList<>();
    List<Reply> replies = new ArrayList<>();
    new RandomPicks(count, false)
        .pick(
            context,
            set,
            member -> {
              replies.add(context.element(member));
              members.add(member);
            });
    remove(context, key, members, KeyEvent.SPOP);
    return Reply.set(replies);
  }

  /** Returns the number of members that are new. */
  private static int add(Context context, Bytes key, List<Bytes> members) {
    Encodings encodings = context.encodings();
    SetValue stored = context.db().edit(key, SetValue.class);
    SetValue set =
        stored == null
            ? SetValue.emptyFor(members.get(0), members.size(), encodings)
            : stored.expecting(members.size(), encodings);
    int before = set.size();
    for (Bytes member : members) {
      set = set.add(member, encodings);
    }
    if (set.size() > before) {
      context.db().update(key, set, KeyEvent.SADD);
    } else if (!set.equals(stored)) {
      context.db().reencode(key, set);
    }
    return set.size() - before;
  }

  /** Returns the number of members that were there. */
  private static int remove(Context context, Bytes key, List<Bytes> members, KeyEvent event) {
    SetValue set = requireNonNullElse(context.db().edit(key, SetValue.class), SetValue.empty());
    int before = set.size();
    for (Bytes member : members) {
      set = set.remove(member);
    }
    if (set.size() < before) {
      context.db().update(key, set, event);
    }
    return before - set.size();
  }
}
