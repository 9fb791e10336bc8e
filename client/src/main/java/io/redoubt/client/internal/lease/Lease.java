package io.redoubt.client.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * The client's count of one lease, which ends before the leader's does.
 *
 * <p>The leader starts counting no earlier than the request was sent, plus the time that it queued.
 * Its clock may run a tenth faster than ours, so a tenth comes off both that time and the lease.
 */
final class Lease {
  private final long lengthNanos;
  private Moment start;
  private boolean lapsed;

  /** For a grant that arrives {@code now}. */
  Lease(long lengthMillis, Moment sent, long queuedMillis, Moment now) {
    lengthNanos = MILLISECONDS.toNanos(lengthMillis);
    long queuedNanos = lessDrift(MILLISECONDS.toNanos(Math.max(0, queuedMillis)));
    start = sent.plusNanos(Math.min(queuedNanos, now.monotonicNanos() - sent.monotonicNanos()));
  }

  /** Once this has been 0 it stays so, whatever clocks and renewals say later. */
  long leftNanos(Moment now) {
    long left = lessDrift(lengthNanos) - now.nanosSince(start);
    lapsed |= left <= 0;
    return lapsed ? 0 : left;
  }

  /** Whether enough is left to hand the lock to a user. */
  boolean isFresh(Moment now) {
    return leftNanos(now) >= lengthNanos / 2;
  }

  /** Renewing after a third leaves over half of the lease for a failover. */
  long nanosUntilRenewal(Moment now) {
    return Math.max(0, lengthNanos / 3 - now.nanosSince(start));
  }

  /** Counts from a renewal that is confirmed {@code now}, unless the lease ran out first. */
  void renewed(Moment sent, Moment now) {
    if (leftNanos(now) > 0) {
      start = sent;
    }
  }

  private static long lessDrift(long nanos) {
    return nanos - nanos / 10;
  }
}
