package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.server.value.Decimals;
import io.redoubt.server.value.LongDouble;
import io.redoubt.server.value.StringValue;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads arguments, and refuses bad ones with a {@link CommandException} in Redis's words. */
public final class Parse {
  private static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";

  private Parse() {}

  /** The argument that an option needs. It is a syntax error for the command to end first. */
  public static Bytes operand(Args args, int index) {
    if (index >= args.size()) {
      throw CommandException.syntax();
    }
    return args.get(index);
  }

  /** The constant that the word names, in any letter case. */
  public static <E extends Enum<E>> Optional<E> findKeyword(Bytes word, E[] constants) {
    for (E constant : constants) {
      if (word.is(constant.name())) {
        return Optional.of(constant);
      }
    }
    return Optional.empty();
  }

  /** As {@link #findKeyword}, but any other word is a syntax error. */
  public static <E extends Enum<E>> E keyword(Bytes word, E[] constants) {
    return findKeyword(word, constants).orElseThrow(CommandException::syntax);
  }

  public static long integer(Bytes text) {
    return integer(text, NOT_AN_INTEGER);
  }

  public static long integer(Bytes text, String error) {
    return present(Decimals.parseLong(text), error);
  }

  public static long integer(StringValue stored) {
    return present(stored.asLong(), NOT_AN_INTEGER);
  }

  /** An integer from {@code min} to {@code max}. All that is not gets the one error. */
  public static long integerIn(Bytes text, long min, long max, String error) {
    long value = integer(text, error);
    if (value < min || value > max) {
      throw new CommandException(error);
    }
    return value;
  }

  /** How many elements to pop. Despite the error's words, it may be zero. */
  public static long count(Bytes text) {
    return integerIn(text, 0, Long.MAX_VALUE, "ERR value is out of range, must be positive");
  }

  /** An integer whose sign can be dropped without overflow. */
  public static long negatable(Bytes text) {
    return between(text, -Long.MAX_VALUE, Long.MAX_VALUE);
  }

  public static int int32(Bytes text) {
    return (int) between(text, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  public static int database(Bytes text) {
    return database(int32(text));
  }

  public static int database(long number) {
    if (number < 0 || number >= Invocation.DATABASES) {
      throw new CommandException("ERR DB index is out of range");
    }
    return (int) number;
  }

  public static LongDouble longDouble(Bytes text) {
    return LongDouble.parse(text).orElseThrow(Parse::notAFloat);
  }

  public static LongDouble longDouble(StringValue stored) {
    if (stored.length() > LongDouble.MAX_TEXT_BYTES) {
      throw notAFloat();
    }
    return longDouble(stored.bytes());
  }

  /** An integer from {@code min} to {@code max}, which the error names. */
  public static long between(Bytes text, long min, long max) {
    long value = integer(text);
    if (value < min || value > max) {
      throw new CommandException(
          "ERR value is out of range, value must between " + min + " and " + max);
    }
    return value;
  }

  private static CommandException notAFloat() {
    return new CommandException("ERR value is not a valid float");
  }

  private static long present(OptionalLong number, String error) {
    if (number.isEmpty()) {
      throw new CommandException(error);
    }
    return number.getAsLong();
  }
}
