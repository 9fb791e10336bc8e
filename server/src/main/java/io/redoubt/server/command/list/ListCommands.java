package io.redoubt.server.command.list;

import static io.redoubt.server.command.Blocking.BEFORE_TIMEOUT;
import static io.redoubt.server.command.Blocking.COUNTED_AFTER_TIMEOUT;
import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.BLOCKING;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.COUNTED;
import static io.redoubt.server.command.KeyRange.FIRST;
import static io.redoubt.server.command.KeyRange.FIRST_TWO;
import static io.redoubt.server.value.list.End.LEFT;
import static io.redoubt.server.value.list.End.RIGHT;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Span;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.list.ListValue;
import java.util.ArrayList;
import java.util.List;

/** The list family, with the handlers that work by index. */
public final class ListCommands {
  private static final Family LIST = new Family("list");

  public static final List<Command> ROWS =
      List.of(
          LIST.write("lpush", atLeast(3), FIRST, Ends.push(LEFT), DENYOOM, FAST),
          LIST.write("rpush", atLeast(3), FIRST, Ends.push(RIGHT), DENYOOM, FAST),
          LIST.write("lpushx", atLeast(3), FIRST, Ends.pushIfPresent(LEFT), DENYOOM, FAST),
          LIST.write("rpushx", atLeast(3), FIRST, Ends.pushIfPresent(RIGHT), DENYOOM, FAST),
          LIST.write("lpop", atLeast(2), FIRST, Ends.pop(LEFT, "lpop"), FAST),
          LIST.write("rpop", atLeast(2), FIRST, Ends.pop(RIGHT, "rpop"), FAST),
          LIST.write("lmpop", atLeast(4), COUNTED, Ends.LMPOP),
          LIST.write("lmove", exactly(5), FIRST_TWO, Ends::lmove, DENYOOM),
          LIST.write("rpoplpush", exactly(3), FIRST_TWO, Ends::rpoplpush, DENYOOM),
          LIST.write("blpop", atLeast(3), BEFORE_TIMEOUT, Ends.blockingPop(LEFT), BLOCKING),
          LIST.write("brpop", atLeast(3), BEFORE_TIMEOUT, Ends.blockingPop(RIGHT), BLOCKING),
          LIST.write("blmpop", atLeast(5), COUNTED_AFTER_TIMEOUT, Ends.BLMPOP, BLOCKING),
          LIST.write("blmove", exactly(6), FIRST_TWO, Ends::blmove, DENYOOM, BLOCKING),
          LIST.write("brpoplpush", exactly(4), FIRST_TWO, Ends::brpoplpush, DENYOOM, BLOCKING),
          LIST.read("llen", exactly(2), FIRST, ListCommands::llen, FAST),
          LIST.read("lindex", exactly(3), FIRST, ListCommands::lindex),
          LIST.read("lrange", exactly(4), FIRST, ListCommands::lrange),
          LIST.write("lset", exactly(4), FIRST, ListCommands::lset, DENYOOM),
          LIST.write("ltrim", exactly(4), FIRST, ListCommands::ltrim),
          LIST.read("lpos", atLeast(3), FIRST, Searches::lpos),
          LIST.write("linsert", exactly(5), FIRST, Searches::linsert, DENYOOM),
          LIST.write("lrem", exactly(4), FIRST, Searches::lrem));

  /** A walk to an index passes whole nodes, each at about the cost of a step for this much. */
  private static final int PASSED_BYTES_PER_STEP = 2048;

  private ListCommands() {}

  private static void payToReach(Context context, ListValue list, int index) {
    long passed = Math.min(index, list.size() - index);
    context.work(passed * (list.footprint() / Math.max(1, list.size())) / PASSED_BYTES_PER_STEP);
  }

  /** Elements for a reply, from left to right. */
  static List<Reply> elements(Context context, ListValue list, int from, int count) {
    List<Reply> elements = new ArrayList<>();
    payToReach(context, list, from);
    list.forRange(from, count, element -> elements.add(context.element(element)));
    return elements;
  }

  private static Reply llen(Context context, Args args) {
    ListValue list = context.db().find(args.get(1), ListValue.class);
    return Reply.of(list == null ? 0 : list.size());
  }

  private static Reply lindex(Context context, Args args) {
    ListValue list = context.db().find(args.get(1), ListValue.class);
    int index = list == null ? -1 : indexIn(list, args.get(2));
    return list == null || index < 0 ? Reply.NIL : elements(context, list, index, 1).get(0);
  }

  private static Reply lset(Context context, Args args) {
    ListValue list = context.db().edit(args.get(1), ListValue.class);
    if (list == null) {
      throw new CommandException("ERR no such key");
    }
    int index = indexIn(list, args.get(2));
    if (index < 0) {
      throw new CommandException("ERR index out of range");
    }
    payToReach(context, list, index);
    context
        .db()
        .update(
            args.get(1),
            list.splice(index, 1, args.get(3), context.limits().encodings()),
            KeyEvent.LSET);
    return Reply.OK;
  }

  private static Reply lrange(Context context, Args args) {
    long first = Parse.integer(args.get(2));
    long last = Parse.integer(args.get(3));
    ListValue list = context.db().find(args.get(1), ListValue.class);
    if (list == null) {
      return Reply.EMPTY_ARRAY;
    }
    Span span = Span.ofElements(first, last, list.size());
    return Reply.array(elements(context, list, (int) span.from(), (int) span.length()));
  }

  private static Reply ltrim(Context context, Args args) {
    long first = Parse.integer(args.get(2));
    long last = Parse.integer(args.get(3));
    ListValue list = context.db().edit(args.get(1), ListValue.class);
    if (list != null) {
      Span kept = Span.ofElements(first, last, list.size());
      EncodingLimits limits = context.limits().encodings();
      ListValue front = list.drop(RIGHT, list.size() - (int) kept.to(), limits);
      context.db().update(args.get(1), front.drop(LEFT, (int) kept.from(), limits), KeyEvent.LTRIM);
    }
    return Reply.OK;
  }

  /** The index from the left, or -1 if the list has no such element. */
  private static int indexIn(ListValue list, Bytes text) {
    long given = Parse.integer(text);
    long index = given < 0 ? given + list.size() : given;
    return index >= 0 && index < list.size() ? (int) index : -1;
  }
}
