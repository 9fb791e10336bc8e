package io.redoubt.client.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.math.LongMath;
import java.math.RoundingMode;

/** The end of a wait, which may be as long as {@link Long#MAX_VALUE}. */
record Deadline(long startNanos, long lengthNanos) {
  static Deadline after(long nanos) {
    return new Deadline(System.nanoTime(), Math.max(0, nanos));
  }

  long leftNanos() {
    return Math.max(0, lengthNanos - (System.nanoTime() - startNanos));
  }

  /** Rounded up, so that a wait never ends early. */
  long leftMillis() {
    return LongMath.divide(leftNanos(), MILLISECONDS.toNanos(1), RoundingMode.CEILING);
  }

  boolean hasPassed() {
    return leftNanos() == 0;
  }
}
