package io.redoubt.server.command;

import io.redoubt.server.value.LongDouble;

/** Adds for the counters in strings and hashes, and refuses a sum that cannot be stored. */
public final class Sums {
  private Sums() {}

  public static long of(long old, long increment) {
    long sum = old + increment;
    if ((sum < old) != (increment < 0)) {
      throw new CommandException("ERR increment or decrement would overflow");
    }
    return sum;
  }

  public static LongDouble of(LongDouble old, LongDouble increment) {
    LongDouble sum = old.plus(increment);
    if (!sum.isFinite()) {
      throw new CommandException("ERR increment would produce NaN or Infinity");
    }
    return sum;
  }
}
