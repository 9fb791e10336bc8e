package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.Values;
import java.util.Locale;

/** The settings of {@code cjson}. Each method takes new values, if any, and gives the current. */
final class JsonSettings {
  private static final int DEFAULT_DEPTH = 1000;

  /** A switch. Only the one for encoding infinities and NaN can be {@code NULL}. */
  enum Choice {
    OFF,
    ON,
    NULL;

    Object value() {
      return this == NULL ? "null" : (Object) (this == ON);
    }
  }

  Choice convertSparse = Choice.OFF;
  int sparseRatio = 2;
  int sparseSafe = 10;
  int encodeDepth = DEFAULT_DEPTH;
  int decodeDepth = DEFAULT_DEPTH;
  int precision = Numbers.PRECISION;
  Choice encodeInvalid = Choice.OFF;
  Choice decodeInvalid = Choice.ON;
  private Choice keepBuffer = Choice.ON;

  Object sparseArrays(Arguments in) {
    convertSparse = choice(atMost(3, in), convertSparse, false);
    sparseRatio = integer(in, 2, sparseRatio, 0, Integer.MAX_VALUE);
    sparseSafe = integer(in, 3, sparseSafe, 0, Integer.MAX_VALUE);
    return Values.of(convertSparse.value(), (double) sparseRatio, (double) sparseSafe);
  }

  Object encodeDepth(Arguments in) {
    encodeDepth = integer(atMost(1, in), 1, encodeDepth, 1, Integer.MAX_VALUE);
    return (double) encodeDepth;
  }

  Object decodeDepth(Arguments in) {
    decodeDepth = integer(atMost(1, in), 1, decodeDepth, 1, Integer.MAX_VALUE);
    return (double) decodeDepth;
  }

  Object precision(Arguments in) {
    precision = integer(atMost(1, in), 1, precision, 1, Numbers.PRECISION);
    return (double) precision;
  }

  Object keepBuffer(Arguments in) {
    keepBuffer = choice(atMost(1, in), keepBuffer, false);
    return keepBuffer.value();
  }

  Object encodeInvalid(Arguments in) {
    encodeInvalid = choice(atMost(1, in), encodeInvalid, true);
    return encodeInvalid.value();
  }

  Object decodeInvalid(Arguments in) {
    decodeInvalid = choice(atMost(1, in), decodeInvalid, false);
    return decodeInvalid.value();
  }

  private static Arguments atMost(int count, Arguments in) {
    in.check(in.count() <= count, count + 1, "found too many arguments");
    return in;
  }

  private static int integer(Arguments in, int number, int current, int least, int most) {
    int value = in.integer(number, current);
    in.check(
        value >= least && value <= most, 1, "expected integer between " + least + " and " + most);
    return value;
  }

  private static Choice choice(Arguments in, Choice current, boolean allowsNull) {
    if (in.get(1) == null) {
      return current;
    }
    String word = in.get(1) instanceof Boolean on ? (on ? "on" : "off") : in.string(1);
    if (word.equals("on") || word.equals("off") || (allowsNull && word.equals("null"))) {
      return Choice.valueOf(word.toUpperCase(Locale.ROOT));
    }
    throw in.bad(1, "invalid option '" + word + "'");
  }
}
