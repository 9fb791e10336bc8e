package io.redoubt.server.command.bitmap;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.DENYOOM;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.KeyRange.FIRST;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import io.redoubt.server.command.Span;
import io.redoubt.server.command.string.Substrings;
import io.redoubt.server.keyspace.KeyEvent;
import io.redoubt.server.value.StringValue;
import java.util.List;

/** The bitmap family, with the handlers that set, get, count and find single bits. */
public final class BitmapCommands {
  private static final Family BITMAP = new Family("bitmap");

  public static final List<Command> ROWS =
      List.of(
          BITMAP.read("getbit", exactly(3), FIRST, BitmapCommands::getbit, FAST),
          BITMAP.write("setbit", exactly(4), FIRST, BitmapCommands::setbit, DENYOOM),
          BITMAP.read("bitcount", atLeast(2), FIRST, BitmapCommands::bitcount),
          BITMAP.read("bitpos", atLeast(3), FIRST, BitmapCommands::bitpos),
          BITMAP.write("bitop", atLeast(4), new KeyRange(2, -1, 1), BitOp::run, DENYOOM),
          BITMAP.write("bitfield", atLeast(2), FIRST, BitFields::readWrite, DENYOOM),
          BITMAP.read("bitfield_ro", atLeast(2), FIRST, BitFields::readOnly, FAST));

  /** What the indexes of a range count. */
  private enum Unit {
    BIT,
    BYTE;

    Span bits(long first, long last, StringValue string) {
      int width = this == BIT ? 1 : Byte.SIZE;
      Span units = Span.clamped(first, last, (long) string.length() * Byte.SIZE / width);
      return new Span(units.from() * width, units.to() * width);
    }
  }

  private BitmapCommands() {}

  private static Reply getbit(Context context, Args args) {
    Field bit = Field.parseBit(args.get(2), context.limits());
    return Reply.of(bit.read(Substrings.findOrEmpty(context, args.get(1))));
  }

  private static Reply setbit(Context context, Args args) {
    Field bit = Field.parseBit(args.get(2), context.limits());
    long value = Parse.integerIn(args.get(3), 0, 1, "ERR bit is not an integer or out of range");
    StringValue string = Substrings.editUpTo(context, args.get(1), bit.endByte());
    long old = bit.read(string);
    if (old != value || bit.endByte() > string.length()) {
      context.db().update(args.get(1), bit.write(string, value), KeyEvent.SETBIT);
    } else {
      context.db().reencode(args.get(1), bit.write(string, value));
    }
    return Reply.of(old);
  }

  private static Reply bitcount(Context context, Args args) {
    StringValue string = context.db().find(args.get(1), StringValue.class);
    if (string == null) {
      return Reply.ZERO;
    }
    if (args.size() == 3 || args.size() > 5) {
      throw CommandException.syntax();
    }
    long first = indexOr(0, args, 2);
    long last = indexOr(-1, args, 3);
    if (Span.isReversed(first, last)) {
      return Reply.ZERO;
    }
    return Reply.of(Words.countOnes(string, unit(args, 4).bits(first, last, string)));
  }

  private static Reply bitpos(Context context, Args args) {
    long bit = Parse.integer(args.get(2));
    if (bit != 0 && bit != 1) {
      throw new CommandException("ERR The bit argument must be 1 or 0.");
    }
    StringValue string = context.db().find(args.get(1), StringValue.class);
    if (string == null) {
      return Reply.of(bit == 1 ? -1 : 0);
    }
    if (args.size() > 6) {
      throw CommandException.syntax();
    }
    long first = indexOr(0, args, 3);
    Span span = unit(args, 5).bits(first, indexOr(-1, args, 4), string);
    long found = Words.find(string, span, bit == 1);
    // With no last index, the string is taken to go on with zeros.
    boolean pastTheEnd = found < 0 && bit == 0 && args.size() <= 4 && span.length() > 0;
    return Reply.of(pastTheEnd ? span.to() : found);
  }

  private static long indexOr(long absent, Args args, int position) {
    return position < args.size() ? Parse.integer(args.get(position)) : absent;
  }

  private static Unit unit(Args args, int position) {
    return position < args.size() ? Parse.keyword(args.get(position), Unit.values()) : Unit.BYTE;
  }
}
