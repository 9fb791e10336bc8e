package io.redoubt.raft.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One leader's time in office, and its right to read without the log.
 *
 * <p>A quorum round that began at time <i>t</i> shows that no other leader had taken office by
 * then, and every leader waits {@link #HANDOVER_MILLIS} before it serves. So until <i>t</i> plus
 * nine tenths of that wait, nobody else has acknowledged anything. This holds whatever the election
 * rules, as long as clock rates differ by less than a tenth.
 *
 * <p>One round runs at a time. Reads that arrive during it share the next.
 */
public final class Reign {
  /** How long a new leader waits before it serves. All nodes of a cluster must agree on it. */
  public static final long HANDOVER_MILLIS = 100;

  private static final long LEASE_MILLIS = HANDOVER_MILLIS * 9 / 10;
  private static final long RENEW_AFTER_MILLIS = LEASE_MILLIS / 3;

  private final long term;
  private final Quorum quorum;
  private final Clocks clocks;
  private volatile @Nullable Moment leaseStart;
  private volatile boolean roundRunning;
  private List<Consumer<Boolean>> inRound = new ArrayList<>();
  private List<Consumer<Boolean>> nextRound = new ArrayList<>();
  private boolean ended;

  /** Asks a majority whether they still follow this leader. */
  public interface Quorum {
    /** Runs {@code onConfirmed} once they have, unless the reign ends first. It must not block. */
    void confirm(Runnable onConfirmed);
  }

  /** Both clocks count, as the monotonic one may stand still while a machine is suspended. */
  public interface Clocks {
    Clocks SYSTEM =
        new Clocks() {
          @Override
          public long nanos() {
            return System.nanoTime();
          }

          @Override
          public long wallMillis() {
            return System.currentTimeMillis();
          }
        };

    long nanos();

    long wallMillis();
  }

  private record Moment(long nanos, long wallMillis) {}

  public Reign(long term, Quorum quorum, Clocks clocks) {
    this.term = term;
    this.quorum = quorum;
    this.clocks = clocks;
  }

  public long term() {
    return term;
  }

  /** Whether the lease holds. A lease in use is renewed early; an idle one lapses. */
  public boolean holdsLease() {
    Moment start = leaseStart;
    if (start == null) {
      return false;
    }
    long nanos = clocks.nanos() - start.nanos();
    long wallMillis = clocks.wallMillis() - start.wallMillis();
    if (nanos >= MILLISECONDS.toNanos(LEASE_MILLIS)
        || wallMillis >= LEASE_MILLIS
        || wallMillis < 0) {
      return false;
    }
    if (nanos > MILLISECONDS.toNanos(RENEW_AFTER_MILLIS) && !roundRunning) {
      startRound();
    }
    return true;
  }

  /** Gives true after a round that starts later than this call, or false if the reign ends. */
  public void confirm(Consumer<Boolean> callback) {
    boolean queued;
    synchronized (this) {
      queued = !ended && nextRound.add(callback);
    }
    if (queued) {
      startRound();
    } else {
      callback.accept(false);
    }
  }

  public void end() {
    List<Consumer<Boolean>> waiting = new ArrayList<>();
    synchronized (this) {
      ended = true;
      leaseStart = null;
      waiting.addAll(inRound);
      waiting.addAll(nextRound);
      inRound.clear();
      nextRound.clear();
    }
    waiting.forEach(callback -> callback.accept(false));
  }

  /** Does nothing while a round is running. */
  public void startRound() {
    synchronized (this) {
      if (roundRunning || ended) {
        return;
      }
      roundRunning = true;
      inRound = nextRound;
      nextRound = new ArrayList<>();
    }
    Moment start = new Moment(clocks.nanos(), clocks.wallMillis());
    quorum.confirm(() -> roundConfirmed(start));
  }

  private void roundConfirmed(Moment start) {
    List<Consumer<Boolean>> confirmed;
    boolean again;
    synchronized (this) {
      leaseStart = ended ? null : start;
      confirmed = inRound;
      inRound = new ArrayList<>();
      roundRunning = false;
      again = !nextRound.isEmpty();
    }
    if (again) {
      startRound();
    }
    confirmed.forEach(callback -> callback.accept(true));
  }
}
