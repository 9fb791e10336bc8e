package io.redoubt.server.value;

import com.google.common.base.CharMatcher;
import io.redoubt.proto.wire.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * C's {@code long double} on x86-64, in which Redis adds for INCRBYFLOAT: a 64-bit significand,
 * rounded to nearest even. Integer arithmetic makes it the same on every JDK and processor.
 */
public final class LongDouble {
  /** The longest text that Redis reads as a number. */
  public static final int MAX_TEXT_BYTES = 5 * 1024 - 1;

  public static final LongDouble ZERO = new LongDouble(BigInteger.ZERO, 0);

  private static final int PRECISION_BITS = 64;
  private static final int PRINTED_DECIMALS = 17;
  private static final BigInteger PRINTED_SCALE = BigInteger.TEN.pow(PRINTED_DECIMALS);
  private static final BigInteger FIVE = BigInteger.valueOf(5);

  /** Finite numbers are below two to this power. */
  private static final int MAX_EXPONENT = 16384;

  /** The smallest subnormal number is two to this power. */
  private static final int MIN_EXPONENT = -16445;

  /** Ten to this power overflows, and its inverse underflows, with room to spare. */
  private static final int MAX_DECIMAL_MAGNITUDE = 5000;

  /** No digits can bring a number with such an exponent back into range. */
  private static final int ABSURD_EXPONENT = 100_000;

  /** Either infinity, or NaN. No command prints one, so they need not be told apart. */
  private static final LongDouble NOT_FINITE = new LongDouble(BigInteger.ONE, MAX_EXPONENT);

  static final Pattern DECIMAL = syntax("", "[0-9]", 'e');
  static final Pattern HEXADECIMAL = syntax("0x", "[0-9a-f]", 'p');
  static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(?:inity)?");

  /** The number is {@code significand} times two to the power of {@code exponent}. */
  private final BigInteger significand;

  private final int exponent;

  private LongDouble(BigInteger significand, int exponent) {
    this.significand = significand;
    this.exponent = exponent;
  }

  /**
   * Reads what {@code strtold} reads. Like Redis, it refuses spaces, NaN, and digits that round to
   * infinity or, unless all are zero, to zero.
   */
  public static Optional<LongDouble> parse(Bytes bytes) {
    if (bytes.length() > MAX_TEXT_BYTES) {
      return Optional.empty();
    }
    String text = bytes.latin1();
    Matcher parts = DECIMAL.matcher(text);
    if (parts.matches()) {
      return fromParts(parts, 10);
    }
    if (parts.usePattern(HEXADECIMAL).matches()) {
      return fromParts(parts, 16);
    }
    return INFINITY.matcher(text).matches() ? Optional.of(NOT_FINITE) : Optional.empty();
  }

  public boolean isFinite() {
    return significand.abs().bitLength() + exponent <= MAX_EXPONENT;
  }

  /** How far its bits lie from the point. Reading, adding and printing take longer with it. */
  public int scale() {
    return Math.abs(exponent);
  }

  public LongDouble plus(LongDouble other) {
    if (!isFinite() || !other.isFinite()) {
      return NOT_FINITE;
    }
    int common = Math.min(exponent, other.exponent);
    BigInteger aligned = significand.shiftLeft(exponent - common);
    return nearest(aligned.add(other.significand.shiftLeft(other.exponent - common)), common);
  }

  /** A finite number to 17 decimals, with no exponent and no trailing zeros. */
  public Bytes format() {
    BigInteger scaled = shiftRounding(significand.multiply(PRINTED_SCALE), -exponent);
    String fixed = new BigDecimal(scaled, PRINTED_DECIMALS).toPlainString();
    String trimmed = CharMatcher.is('0').trimTrailingFrom(fixed);
    return Bytes.utf8(CharMatcher.is('.').trimTrailingFrom(trimmed));
  }

  /** Captures the sign, the digits before and after the point, and the exponent. */
  private static Pattern syntax(String prefix, String digit, char exponentMark) {
    return Pattern.compile(
        "(?i)([+-]?)%1$s(?=\\.?%2$s)(%2$s*+)\\.?(%2$s*+)(?:%3$c([+-]?[0-9]++))?"
            .formatted(prefix, digit, exponentMark));
  }

  private static Optional<LongDouble> fromParts(Matcher parts, int radix) {
    String fraction = parts.group(3);
    BigInteger digits = new BigInteger(parts.group(1) + parts.group(2) + fraction, radix);
    if (digits.signum() == 0) {
      return Optional.of(ZERO);
    }
    BigInteger power = parts.group(4) == null ? BigInteger.ZERO : new BigInteger(parts.group(4));
    if (power.abs().compareTo(BigInteger.valueOf(ABSURD_EXPONENT)) > 0) {
      return Optional.empty();
    }
    LongDouble number =
        radix == 16
            ? nearest(digits, power.intValue() - 4 * fraction.length())
            : fromDecimal(digits, power.intValue() - fraction.length());
    boolean inRange = number.isFinite() && number.significand.signum() != 0;
    return inRange ? Optional.of(number) : Optional.empty();
  }

  private static LongDouble fromDecimal(BigInteger digits, int powerOfTen) {
    if (powerOfTen > MAX_DECIMAL_MAGNITUDE) {
      return NOT_FINITE;
    }
    if (powerOfTen + digits.bitLength() / 3 < -MAX_DECIMAL_MAGNITUDE) {
      return ZERO;
    }
    BigInteger fives = FIVE.pow(Math.abs(powerOfTen));
    if (powerOfTen >= 0) {
      return nearest(digits.multiply(fives), powerOfTen);
    }
    // The quotient gets bits to spare, and a last one that tells a remainder from an exact tie.
    int spare = fives.bitLength() + PRECISION_BITS + 2;
    BigInteger[] division = digits.shiftLeft(spare).divideAndRemainder(fives);
    BigInteger marked = division[0].shiftLeft(1).add(BigInteger.valueOf(division[1].signum()));
    return nearest(marked, powerOfTen - spare - 1);
  }

  private static LongDouble nearest(BigInteger exact, int exponent) {
    if (exact.signum() == 0) {
      return ZERO;
    }
    int excess = Math.max(exact.abs().bitLength() - PRECISION_BITS, MIN_EXPONENT - exponent);
    return new LongDouble(shiftRounding(exact, excess), exponent + excess);
  }

  /** Divides by two to the power of {@code bits}, to the nearest integer, and a tie to the even. */
  private static BigInteger shiftRounding(BigInteger value, int bits) {
    BigInteger floor = value.shiftRight(bits);
    boolean up =
        bits > 0
            && value.testBit(bits - 1)
            && (value.getLowestSetBit() < bits - 1 || floor.testBit(0));
    return up ? floor.add(BigInteger.ONE) : floor;
  }
}
