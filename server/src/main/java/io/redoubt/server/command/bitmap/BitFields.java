package io.redoubt.server.command.bitmap;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.string.Substrings;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.StringValue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The handlers of BITFIELD and BITFIELD_RO. */
final class BitFields {
  /** A parsed step, its field and its reply. */
  private static final int STEP_BYTES = 96;

  private enum Verb {
    GET(2),
    SET(3),
    INCRBY(3),
    OVERFLOW(1);

    private final int operands;

    Verb(int operands) {
      this.operands = operands;
    }
  }

  private enum Overflow {
    WRAP,
    SAT,
    FAIL
  }

  private record Step(Verb verb, Field field, long operand, Overflow overflow) {
    /** What a SET or INCRBY stores over {@code old}; nothing if it overflows and must fail. */
    OptionalLong result(long old) {
      long raw = verb == Verb.SET ? operand : old + operand;
      boolean wrapped = verb == Verb.INCRBY && (raw < old) != (operand < 0);
      if (overflow == Overflow.WRAP || (!wrapped && raw == field.wrap(raw))) {
        return OptionalLong.of(field.wrap(raw));
      }
      return overflow == Overflow.FAIL
          ? OptionalLong.empty()
          : OptionalLong.of(overflowsUpwards() ? field.max() : field.min());
    }

    /**
     * Redis takes the operand of SET as unsigned for an unsigned field. For a signed one it
     * compares by a subtraction that wraps, so the very lowest operands count as too high.
     */
    private boolean overflowsUpwards() {
      if (verb == Verb.INCRBY) {
        return operand > 0;
      }
      return !field.signed() || field.max() - operand < 0;
    }
  }

  private BitFields() {}

  static Reply readOnly(Context context, Args args) {
    List<Step> steps = parse(context, args);
    if (writtenLength(steps) > 0) {
      throw new CommandException("ERR BITFIELD_RO only supports the GET subcommand");
    }
    return run(context, args.get(1), steps);
  }

  static Reply readWrite(Context context, Args args) {
    return run(context, args.get(1), parse(context, args));
  }

  /** As in Redis, the string first grows to hold every field written, even by steps that fail. */
  private static Reply run(Context context, Bytes key, List<Step> steps) {
    int length = writtenLength(steps);
    StringValue string =
        length == 0
            ? Substrings.findOrEmpty(context, key)
            : Substrings.editUpTo(context, key, length);
    boolean grows = length > string.length();
    boolean changed = false;
    if (length > 0) {
      string = string.write(length, Bytes.EMPTY);
    }
    List<Reply> replies = new ArrayList<>(steps.size());
    for (Step step : steps) {
      long old = step.field().read(string);
      if (step.verb() == Verb.GET) {
        replies.add(Reply.of(old));
        continue;
      }
      OptionalLong result = step.result(old);
      if (result.isEmpty()) {
        replies.add(Reply.NIL);
      } else {
        changed |= grows || result.getAsLong() != old;
        string = step.field().write(string, result.getAsLong());
        replies.add(Reply.of(step.verb() == Verb.SET ? old : result.getAsLong()));
      }
    }
    if (changed) {
      context.db().update(key, string, KeyEvent.SETBIT);
    } else if (grows) {
      context.db().put(key, string, context.db().deadline(key));
    } else if (length > 0) {
      context.db().reencode(key, string);
    }
    return Reply.array(replies);
  }

  /** The bytes that the steps which write need, or 0 if there are none. */
  private static int writtenLength(List<Step> steps) {
    int length = 0;
    for (Step step : steps) {
      length = step.verb() == Verb.GET ? length : Math.max(length, step.field().endByte());
    }
    return length;
  }

  private static List<Step> parse(Context context, Args args) {
    List<Step> steps = new ArrayList<>();
    Overflow overflow = Overflow.WRAP;
    for (int i = 2; i < args.size(); i++) {
      Verb verb = Parse.keyword(args.get(i), Verb.values());
      Bytes last = Parse.operand(args, i + verb.operands);
      if (verb == Verb.OVERFLOW) {
        overflow =
            Parse.findKeyword(last, Overflow.values())
                .orElseThrow(() -> new CommandException("ERR Invalid OVERFLOW type specified"));
      } else {
        context.reserveScratch(STEP_BYTES);
        Field field = Field.parse(args.get(i + 1), args.get(i + 2), context.limits());
        steps.add(new Step(verb, field, verb == Verb.GET ? 0 : Parse.integer(last), overflow));
      }
      i += verb.operands;
    }
    return steps;
  }
}
