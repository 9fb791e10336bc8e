package io.redoubt.server.command.set;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.ALL;
import static io.redoubt.server.command.KeyRange.COUNTED;
import static io.redoubt.server.command.KeyRange.FIRST;
import static io.redoubt.server.command.KeyRange.FIRST_TWO;
import static java.util.Objects.requireNonNullElse;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.RandomPicks;
import io.redoubt.server.command.ScanOptions;
import io.redoubt.server.value.set.SetValue;
import java.util.ArrayList;
import java.util.List;

/** The set family, with the handlers that read one set. */
public final class SetCommands {
  private static final Family SET = new Family("set");

  public static final List<Command> ROWS =
      List.of(
          SET.read("scard", exactly(2), FIRST, SetCommands::scard, FAST),
          SET.read("sismember", exactly(3), FIRST, SetCommands::sismember, FAST),
          SET.read("smismember", atLeast(3), FIRST, SetCommands::smismember, FAST),
          SET.read("smembers", exactly(2), FIRST, SetCommands::smembers),
          SET.read("srandmember", atLeast(2), FIRST, SetCommands::srandmember),
          SET.read("sscan", atLeast(3), FIRST, sscan()),
          SET.write(
              "sadd",
              atLeast(3),
              FIRST,
              new Handler.OftenIdle(SetWrites::sadd, SetWrites::ifAllPresent),
              DENYOOM,
              FAST),
          SET.write("srem", atLeast(3), FIRST, SetWrites::srem, FAST),
          SET.write("spop", atLeast(2), FIRST, SetWrites::spop, FAST),
          SET.write("smove", exactly(4), FIRST_TWO, SetWrites::smove, FAST),
          SET.read("sinter", atLeast(2), ALL, SetAlgebra::sinter),
          SET.read("sintercard", atLeast(3), COUNTED, SetAlgebra::sintercard),
          SET.read("sunion", atLeast(2), ALL, SetAlgebra::sunion),
          SET.read("sdiff", atLeast(2), ALL, SetAlgebra::sdiff),
          SET.write("sinterstore", atLeast(3), ALL, SetAlgebra::sinterstore, DENYOOM),
          SET.write("sunionstore", atLeast(3), ALL, SetAlgebra::sunionstore, DENYOOM),
          SET.write("sdiffstore", atLeast(3), ALL, SetAlgebra::sdiffstore, DENYOOM));

  private SetCommands() {}

  /** A missing key reads as an empty set. */
  static SetValue find(Context context, Bytes key) {
    return requireNonNullElse(context.db().find(key, SetValue.class), SetValue.empty());
  }

  static Reply members(Context context, SetValue set) {
    List<Reply> members = new ArrayList<>();
    set.forEach(member -> members.add(context.element(member)));
    return Reply.set(members);
  }

  private static Reply scard(Context context, Args args) {
    return Reply.of(find(context, args.get(1)).size());
  }

  private static Reply sismember(Context context, Args args) {
    return Reply.of(find(context, args.get(1)).contains(args.get(2)));
  }

  private static Reply smismember(Context context, Args args) {
    SetValue set = find(context, args.get(1));
    context.reserveScratch((long) args.size() * Reply.OVERHEAD_BYTES);
    List<Reply> answers = new ArrayList<>();
    for (int i = 2; i < args.size(); i++) {
      answers.add(Reply.of(set.contains(args.get(i))));
    }
    return Reply.array(answers);
  }

  private static Reply smembers(Context context, Args args) {
    return members(context, find(context, args.get(1)));
  }

  private static Reply srandmember(Context context, Args args) {
    if (args.size() > 3) {
      throw CommandException.syntax();
    }
    if (args.size() == 2) {
      SetValue set = find(context, args.get(1));
      return set.size() == 0 ? Reply.NIL : context.element(set.random(context.random()));
    }
    RandomPicks picks = RandomPicks.parse(args.get(2));
    List<Reply> members = new ArrayList<>();
    picks.pick(context, find(context, args.get(1)), member -> members.add(context.element(member)));
    return Reply.array(members);
  }

  private static Handler.OnData sscan() {
    return ScanOptions.handler(
        SetValue.class,
        (set, cursor, count, visitor) ->
            set.scan(cursor, count, member -> visitor.accept(member, null)));
  }
}
