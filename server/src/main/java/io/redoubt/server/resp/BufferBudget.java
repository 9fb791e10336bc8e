package io.redoubt.server.resp;

import static java.util.Comparator.comparingLong;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all connections share. When it runs out, whoever holds the most loses.
 *
 * <p>An account counts its bytes on its own thread, and comes to the shared total only when it
 * outgrows what it has reserved. Its first few bytes are free, so a client with small requests and
 * replies takes no lock, and is served even while the budget is spent.
 */
final class BufferBudget {
  static final int FREE_BYTES = 16 << 10;
  private static final int STEP_BYTES = 16 << 10;

  private final long limit;

  // Changed only under this object's lock.
  private final Set<Account> revocable = new HashSet<>();
  private long revocableTotal;
  private volatile long total;
  private volatile int unsettled;

  BufferBudget(long limit) {
    this.limit = limit;
  }

  long limit() {
    return limit;
  }

  long reservedBytes() {
    return total;
  }

  /** Whether connections should hold no more than they need to make progress. */
  boolean isCrowded() {
    return total > limit / 2;
  }

  /**
   * Whether a revoked account has yet to drop its bytes. They are no longer counted, so nobody
   * should take much more until it has.
   */
  boolean isSettling() {
    return unsettled > 0;
  }

  /**
   * An account for bytes that stay as long as a client likes. {@code onRevoked} runs at most once,
   * on any thread, and must see to it that they are dropped and the account is closed.
   */
  Account openRevocable(Runnable onRevoked) {
    return new Account(onRevoked);
  }

  /** An account for bytes that will go soon whatever the client does. */
  Account open() {
    return new Account(null);
  }

  private synchronized boolean reserveIfRoom(Account account, long bytes, long eventualBytes) {
    while (total - account.reserved + bytes > limit) {
      Account largest = revocable.isEmpty() ? account : largest();
      if (largest.equals(account) || largest.reserved <= eventualBytes) {
        return false;
      }
      revoke(largest);
    }
    reserve(account, bytes);
    return true;
  }

  /** The bytes exist already, so they may overdraw the budget until the next such call. */
  private synchronized void reserveAnyway(Account account, long bytes) {
    // While most is held by commands that are running, no client is to blame.
    while (total > limit && revocableTotal > limit / 2) {
      revoke(largest());
    }
    reserve(account, bytes);
  }

  private Account largest() {
    return Collections.max(revocable, comparingLong(account -> account.reserved));
  }

  private synchronized void revoke(Account account) {
    account.close();
    account.awaitsClose = true;
    unsettled = unsettled + 1;
    if (account.onRevoked != null) {
      account.onRevoked.run();
    }
  }

  private synchronized void reserve(Account account, long bytes) {
    if (account.closed) {
      return;
    }
    long change = bytes - account.reserved;
    account.reserved = bytes;
    total = total + change;
    if (account.onRevoked != null) {
      revocableTotal += change;
      if (bytes == 0) {
        revocable.remove(account);
      } else {
        revocable.add(account);
      }
    }
  }

  /** What one connection holds. Only its event loop takes and releases. */
  final class Account {
    private final @Nullable Runnable onRevoked;
    private long used;
    private boolean awaitsClose;
    private volatile long reserved;
    private volatile boolean closed;

    private Account(@Nullable Runnable onRevoked) {
      this.onRevoked = onRevoked;
    }

    long used() {
      return used;
    }

    /**
     * Asks before allocating. Room is made only at the cost of accounts that hold more than {@code
     * eventualBytes}, the size that the caller is heading for.
     */
    boolean tryTake(long bytes, long eventualBytes) {
      long wanted = used + bytes;
      if (eventualBytes > limit
          || (wanted > reserved + FREE_BYTES
              && !reserveIfRoom(this, reservationFor(wanted), eventualBytes))) {
        return false;
      }
      used = wanted;
      return true;
    }

    /** Counts bytes that cannot be refused. It may revoke any account, this one too. */
    void take(long bytes) {
      used += bytes;
      if (used > reserved + FREE_BYTES) {
        reserveAnyway(this, reservationFor(used));
      }
    }

    void release(long bytes) {
      used -= bytes;
      if (reserved > 0 && reservationFor(used) < reserved) {
        reserve(this, reservationFor(used));
      }
    }

    boolean isClosed() {
      return closed;
    }

    /** Gives everything back for good. */
    void close() {
      synchronized (BufferBudget.this) {
        reserve(this, 0);
        closed = true;
        if (awaitsClose) {
          awaitsClose = false;
          unsettled = unsettled - 1;
        }
      }
    }

    private static long reservationFor(long used) {
      return Math.max(0, used - FREE_BYTES + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES;
    }
  }
}
