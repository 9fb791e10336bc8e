package io.redoubt.server.command;

import io.redoubt.server.value.LongDouble;

/** Adds for the counters in strings and hashes, and refuses a sum that cannot be stored. */
public final class Sums {
  private static final int STEPS_PER_DIGIT = 16;
  private static final int STEPS_PER_BIT = 4;

  private Sums() {}

  public static long of(long old, long increment) {
    long sum = old + increment;
    if ((sum < old) != (increment < 0)) {
      throw new CommandException("ERR increment or decrement would overflow");
    }
    return sum;
  }

  /** Counts the work of reading a float from so many bytes, which may turn out not to be one. */
  public static void payToRead(Context context, long length) {
    context.work(STEPS_PER_DIGIT * Math.min(length, LongDouble.MAX_TEXT_BYTES));
  }

  public static LongDouble of(Context context, LongDouble old, LongDouble increment) {
    context.work(STEPS_PER_BIT * ((long) old.scale() + increment.scale()));
    LongDouble sum = old.plus(increment);
    if (!sum.isFinite()) {
      throw new CommandException("ERR increment would produce NaN or Infinity");
    }
    return sum;
  }
}
