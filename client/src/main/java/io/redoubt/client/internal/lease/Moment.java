package io.redoubt.client.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/** A reading of both clocks. The monotonic one may stand still while the machine is suspended. */
record Moment(long monotonicNanos, long wallMillis) {
  static Moment now() {
    return new Moment(System.nanoTime(), System.currentTimeMillis());
  }

  Moment plusNanos(long nanos) {
    return new Moment(monotonicNanos + nanos, wallMillis + NANOSECONDS.toMillis(nanos));
  }

  /** By the clock that has moved further. */
  long nanosSince(Moment earlier) {
    return Math.max(
        monotonicNanos - earlier.monotonicNanos,
        MILLISECONDS.toNanos(wallMillis - earlier.wallMillis));
  }
}
