package io.redoubt.server.value;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the digits of a double by Grisu2 (Loitsch, "Printing Floating-Point Numbers Quickly and
 * Accurately with Integers", 2010). They always read back, and are nearly always the fewest that
 * do. With the table of powers that Redis uses, they are Redis's in the remaining cases too.
 *
 * <p>Significands here are unsigned.
 */
final class Grisu {
  private static final int FRACTION_BITS = 52;
  private static final long HIDDEN_BIT = 1L << FRACTION_BITS;
  private static final int FIRST_POWER = -348;
  private static final int POWER_STEP = 8;
  private static final int POWER_COUNT = 87;
  private static final double LOG10_OF_2 = 0.30102999566398114;

  /** Scaling leaves from this many bits up to {@link #MAX_POINT} behind the binary point. */
  private static final int MIN_POINT = 32;

  private static final int MAX_POINT = 60;
  private static final List<Power> POWERS =
      IntStream.range(0, POWER_COUNT)
          .mapToObj(i -> Power.of(FIRST_POWER + i * POWER_STEP))
          .toList();

  /** The digits times ten to the power of the exponent. */
  record Decimal(long digits, int exponent) {}

  /**
   * Ten to the power of {@code ofTen}, rounded to 64 bits times two to the power of {@code ofTwo}.
   */
  private record Power(int ofTen, long significand, int ofTwo) {
    static Power of(int ofTen) {
      BigInteger ten = BigInteger.TEN.pow(Math.abs(ofTen));
      int shift = ten.bitLength() + 2 * Long.SIZE;
      BigInteger scaled =
          ofTen >= 0 ? ten.shiftLeft(shift) : BigInteger.ONE.shiftLeft(shift).divide(ten);
      int excess = scaled.bitLength() - Long.SIZE;
      long rounded = scaled.shiftRight(excess).longValue() + (scaled.testBit(excess - 1) ? 1 : 0);
      return new Power(ofTen, rounded, excess - shift);
    }

    /** The rounded upper half of the product. The significand's top bit is set. */
    long times(long factor) {
      long high = Math.multiplyHigh(factor, significand) + factor + (factor < 0 ? significand : 0);
      return high + ((factor * significand) >>> (Long.SIZE - 1));
    }

    int pointAfterScaling(int exponent) {
      return -(exponent + ofTwo + Long.SIZE);
    }
  }

  private Grisu() {}

  /** The value must be positive and finite. */
  static Decimal digitsOf(double value) {
    long bits = Double.doubleToRawLongBits(value);
    long significand = bits < HIDDEN_BIT ? bits : (bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
    int shift = Long.numberOfLeadingZeros(significand);
    int exponent = Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - FRACTION_BITS - shift;
    long exact = significand << shift;
    long halfStep = 1L << (shift - 1);
    Power power = powerFor(exponent);
    // The bounds move inwards by the most that scaling can be off.
    long high = power.times(exact + halfStep) - 1;
    long low = power.times(exact - (significand == HIDDEN_BIT ? halfStep / 2 : halfStep)) + 1;
    Decimal scaled =
        shortest(high, high - low, high - power.times(exact), power.pointAfterScaling(exponent));
    return new Decimal(scaled.digits, scaled.exponent - power.ofTen);
  }

  private static Power powerFor(int exponent) {
    int index = ((int) (-(exponent + POWER_COUNT) * LOG10_OF_2) - FIRST_POWER) / POWER_STEP;
    while (POWERS.get(index).pointAfterScaling(exponent) > MAX_POINT) {
      index++;
    }
    while (POWERS.get(index).pointAfterScaling(exponent) < MIN_POINT) {
      index--;
    }
    return POWERS.get(index);
  }

  /** Cuts {@code high} short by at most {@code width}, and as nearly as can be by {@code ideal}. */
  private static Decimal shortest(long high, long width, long ideal, int point) {
    long one = 1L << point;
    long whole = high >>> point;
    long fraction = high & (one - 1);
    long unit = 1_000_000_000;
    for (int exponent = 9; exponent >= 0; exponent--, unit /= 10) {
      long cut = ((whole % unit) << point) + fraction;
      if (!below(width, cut)) {
        return new Decimal(whole / unit - stepsDown(cut, unit << point, width, ideal), exponent);
      }
    }
    long scale = 1;
    int exponent = 0;
    do {
      scale *= 10;
      exponent--;
      whole = whole * 10 + ((fraction * 10) >>> point);
      fraction = (fraction * 10) & (one - 1);
    } while (!below(fraction, width * scale));
    return new Decimal(whole - stepsDown(fraction, one, width * scale, ideal * scale), exponent);
  }

  /** By how much to lower the last digit, each step of which cuts {@code step} more. */
  private static int stepsDown(long firstCut, long step, long width, long ideal) {
    int steps = 0;
    for (long cut = firstCut;
        below(cut, ideal)
            && !below(width - cut, step)
            && (below(cut + step, ideal) || below(cut + step - ideal, ideal - cut));
        cut += step) {
      steps++;
    }
    return steps;
  }

  private static boolean below(long left, long right) {
    return Long.compareUnsigned(left, right) < 0;
  }
}
