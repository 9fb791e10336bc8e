package io.redoubt.server.script.lua.runtime;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Numbers as C reads and prints them. Printing is exact arithmetic, since the JDK's own digits vary
 * between releases. NaN has no sign, since processors disagree on it.
 */
public final class Numbers {
  /** The digits that Lua prints. */
  public static final int PRECISION = 14;

  private static final int MAX_EXACT_DIGITS = 15;
  private static final int CONVERSION_STEPS = 100;
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)\\s*+(?<number>[+-]?+(?:"
              + "(?<hex>0x(?:[0-9a-f]++\\.?+[0-9a-f]*+|\\.[0-9a-f]++))(?<power>p[+-]?+\\d++)?+"
              + "|(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[+-]?+\\d++)?+"
              + "|(?<infinite>inf(?:inity)?+)|(?<nan>nan)))\\s*+");

  /** A number at the start of some text, and the index after it. */
  public record Prefix(double value, int end) {}

  private Numbers() {}

  /** The number that the whole text spells, with any spaces around it, or null. */
  public static @Nullable Double parse(String text, Budget budget) {
    int end = endOfDigits(text, 0);
    if (end == text.length() && end > 0 && end <= MAX_EXACT_DIGITS) {
      budget.spend(end);
      return (double) Long.parseLong(text);
    }
    budget.spend(CONVERSION_STEPS + 4L * text.length());
    Matcher matcher = NUMBER.matcher(text);
    return matcher.matches() ? valueOf(matcher) : null;
  }

  /** The longest number that starts at {@code from}, or null. */
  public static @Nullable Prefix parsePrefix(String text, int from, Budget budget) {
    int end = endOfDigits(text, from);
    if (end > from
        && end - from <= MAX_EXACT_DIGITS
        && (end == text.length() || ".eExX".indexOf(text.charAt(end)) < 0)) {
      return new Prefix((double) Long.parseLong(text, from, end, 10), end);
    }
    Matcher matcher = NUMBER.matcher(text).region(from, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    budget.spend(CONVERSION_STEPS + 4L * (matcher.end() - from));
    return new Prefix(valueOf(matcher), matcher.end("number"));
  }

  /** As C's cast on x86-64, which gives the least long for all that is out of range. */
  public static long truncate(double value) {
    return Math.abs(value) < 0x1p63 ? (long) value : Long.MIN_VALUE;
  }

  /** The bits of an unsigned long. A negative number wraps round. */
  public static long truncateUnsigned(double value) {
    return value >= 0x1p63 ? truncate(value - 0x1p63) ^ Long.MIN_VALUE : truncate(value);
  }

  public static double ofUnsigned(long bits) {
    return bits >= 0 ? (double) bits : 2.0 * (double) ((bits >>> 1) | (bits & 1));
  }

  /** As {@code %.<digits>g}. */
  public static String format(double value, int digits, Budget budget) {
    long whole = (long) value;
    if ((double) whole == value && whole != 0 && digits >= PRECISION && Math.abs(value) < 1e14) {
      return Long.toString(whole);
    }
    return (isNegative(value) ? "-" : "") + magnitude(value, 'g', digits, false, budget);
  }

  public static boolean isNegative(double value) {
    return Double.doubleToLongBits(value) < 0;
  }

  /**
   * The absolute value as {@code %e}, {@code %f} or {@code %g} prints it.
   *
   * @param keepPoint C's {@code #} flag
   */
  public static String magnitude(
      double value, char style, int precision, boolean keepPoint, Budget budget) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : "inf";
    }
    if (value == 0 && style == 'g' && !keepPoint) {
      return "0";
    }
    budget.spend(CONVERSION_STEPS + 4L * (precision + Math.abs(Math.getExponent(value))));
    BigDecimal exact = new BigDecimal(Math.abs(value));
    if (style == 'f') {
      return fixed(exact, precision, keepPoint);
    }
    int digits = style == 'e' ? precision + 1 : Math.max(1, precision);
    BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    int power = value == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
    boolean plain = style == 'g' && power >= -4 && power < digits;
    BigDecimal shown = plain ? rounded : rounded.scaleByPowerOfTen(-power);
    String mantissa =
        style == 'g' && !keepPoint
            ? shown.stripTrailingZeros().toPlainString()
            : fixed(shown, digits - 1 - (plain ? power : 0), keepPoint);
    if (plain) {
      return mantissa;
    }
    return mantissa
        + (power < 0 ? "e-" : "e+")
        + (Math.abs(power) < 10 ? "0" : "")
        + Math.abs(power);
  }

  private static String fixed(BigDecimal value, int decimals, boolean keepPoint) {
    String text = value.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    return keepPoint && decimals == 0 ? text + "." : text;
  }

  private static int endOfDigits(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }

  private static double valueOf(Matcher matcher) {
    String number = matcher.group("number");
    if (matcher.group("nan") != null) {
      return Double.NaN;
    }
    if (matcher.group("infinite") != null) {
      return number.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    boolean lacksPower = matcher.group("hex") != null && matcher.group("power") == null;
    return Double.parseDouble(lacksPower ? number + "p0" : number);
  }
}
