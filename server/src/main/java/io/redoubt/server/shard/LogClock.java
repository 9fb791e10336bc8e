package io.redoubt.server.shard;

import java.util.function.LongSupplier;

/**
 * The time that a leader gives to entries and reads: wall time, unless the log is ahead of it.
 *
 * <p>Log time never goes back. While it is ahead it still advances, so that keys go on expiring,
 * but a little slower than real time, so that the wall clock catches up.
 */
final class LogClock implements LongSupplier {
  private static final long NANOS_PER_SLOWED_MILLI = 1_100_000;

  private final LongSupplier wallMillis;
  private final LongSupplier nanos;
  private volatile Anchor anchor;

  private record Anchor(long logTime, long nanos) {}

  LogClock(LongSupplier wallMillis, LongSupplier nanos) {
    this.wallMillis = wallMillis;
    this.nanos = nanos;
    this.anchor = new Anchor(0, nanos.getAsLong());
  }

  @Override
  public long getAsLong() {
    return Math.max(wallMillis.getAsLong(), projected());
  }

  /** Takes only times that are in the log, so a stamp that was refused leaves no trace. */
  void logReached(long logTime) {
    if (logTime > projected()) {
      anchor = new Anchor(logTime, nanos.getAsLong());
    }
  }

  private long projected() {
    Anchor from = anchor;
    return from.logTime() + (nanos.getAsLong() - from.nanos()) / NANOS_PER_SLOWED_MILLI;
  }
}
