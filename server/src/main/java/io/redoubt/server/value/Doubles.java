package io.redoubt.server.value;

import com.google.common.base.CharMatcher;
import io.redoubt.proto.wire.Bytes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;

/**
 * Doubles as Redis 7.2 reads and prints them. The syntax is that of {@code strtod}, in at most
 * {@link LongDouble#MAX_TEXT_BYTES}. NaN is never read.
 */
public final class Doubles {
  /** Whole numbers up to this are printed with all their digits. */
  private static final double MAX_WHOLE = 0x1p62;

  private static final MathContext FULL = new MathContext(17, RoundingMode.HALF_EVEN);
  private static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\013\f\r");

  /** How much a caller forgives. */
  private enum Rule {
    STRICT,
    C_STRING,
    NORMAL_C_STRING
  }

  private Doubles() {}

  /**
   * A score. Refuses spaces, and digits that round to infinity or, unless all are zero, to zero.
   */
  public static OptionalDouble parse(Bytes text) {
    return read(text, Rule.STRICT);
  }

  /**
   * The bound of a range. The text ends at a zero byte, may begin with spaces, is zero if empty,
   * and may round to zero or infinity.
   */
  public static OptionalDouble parseBound(Bytes text) {
    return read(text, Rule.C_STRING);
  }

  /** What SORT compares: as {@link #parseBound}, but the digits may not overflow or underflow. */
  public static OptionalDouble parseSortKey(Bytes text) {
    return read(text, Rule.NORMAL_C_STRING);
  }

  /** Digits that read back as the same number, which must not be NaN. */
  public static Bytes format(double value) {
    long whole = (long) value;
    if (whole != 0 && (double) whole == value && Math.abs(value) <= MAX_WHOLE) {
      return Bytes.decimal(whole);
    }
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    if (value == 0 || Double.isInfinite(value)) {
      return Bytes.utf8(sign + (value == 0 ? "0" : "inf"));
    }
    return Bytes.utf8(sign + spell(Grisu.digitsOf(Math.abs(value))));
  }

  /** As C's {@code %.17g} prints it. */
  public static Bytes formatInFull(double value) {
    if (Double.isInfinite(value) || (Math.rint(value) == value && Math.abs(value) < 1e17)) {
      return format(value);
    }
    BigDecimal rounded = new BigDecimal(value, FULL).stripTrailingZeros();
    int power = rounded.precision() - rounded.scale() - 1;
    if (power >= -4 && power < FULL.getPrecision()) {
      return Bytes.utf8(rounded.toPlainString());
    }
    String exponent =
        (power < 0 ? "e-" : "e+") + (Math.abs(power) < 10 ? "0" : "") + Math.abs(power);
    return Bytes.utf8(rounded.scaleByPowerOfTen(-power).toPlainString() + exponent);
  }

  private static String spell(Grisu.Decimal decimal) {
    String digits = Long.toString(decimal.digits());
    int scale = decimal.exponent();
    int point = digits.length() + scale;
    int magnitude = Math.abs(point - 1);
    if (scale >= 0 && scale <= 7) {
      return digits + "0".repeat(scale);
    }
    if (scale < 0 && (scale > -7 || magnitude < 4)) {
      return point <= 0 ? "0." + "0".repeat(-point) + digits : withPoint(digits, point);
    }
    return withPoint(digits, 1) + (point > 0 ? "e+" : "e-") + magnitude;
  }

  private static String withPoint(String digits, int point) {
    return point == digits.length()
        ? digits
        : digits.substring(0, point) + '.' + digits.substring(point);
  }

  private static OptionalDouble read(Bytes bytes, Rule rule) {
    OptionalLong whole = Decimals.parseLong(bytes);
    if (whole.isPresent()) {
      return OptionalDouble.of((double) whole.getAsLong());
    }
    if (bytes.length() > LongDouble.MAX_TEXT_BYTES) {
      return OptionalDouble.empty();
    }
    String text = bytes.latin1();
    if (rule == Rule.STRICT) {
      return read(text, rule);
    }
    int end = text.indexOf(0);
    return text.isEmpty() || end == 0
        ? OptionalDouble.of(0)
        : read(SPACE.trimLeadingFrom(end < 0 ? text : text.substring(0, end)), rule);
  }

  private static OptionalDouble read(String text, Rule rule) {
    Matcher parts = LongDouble.DECIMAL.matcher(text);
    double value;
    if (parts.matches()) {
      value = Double.parseDouble(text);
    } else if (parts.usePattern(LongDouble.HEXADECIMAL).matches()) {
      value = Double.parseDouble(parts.group(4) == null ? text + "p0" : text);
    } else if (LongDouble.INFINITY.matcher(text).matches()) {
      return OptionalDouble.of(
          text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
    } else {
      return OptionalDouble.empty();
    }
    double least = rule == Rule.STRICT ? Double.MIN_VALUE : Double.MIN_NORMAL;
    boolean inRange =
        Double.isFinite(value)
            && (Math.abs(value) >= least
                || CharMatcher.is('0').matchesAllOf(parts.group(2) + parts.group(3)));
    return inRange || rule == Rule.C_STRING ? OptionalDouble.of(value) : OptionalDouble.empty();
  }
}
