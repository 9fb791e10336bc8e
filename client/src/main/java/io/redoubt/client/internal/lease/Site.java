package io.redoubt.client.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.client.internal.stream.Dispatcher;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What one client has under way with locks, so that closing it leaves nothing. Any thread may call
 * this class. Its monitor is taken last, after an acquisition's.
 */
public final class Site {
  static final long RETRY_PAUSE_NANOS = MILLISECONDS.toNanos(50);

  /** What cannot be released by then ends with its lease. */
  private static final Duration GOODBYE = Duration.ofSeconds(2);

  private final Dispatcher dispatcher;
  private final String id = UUID.randomUUID() + ":";
  private final AtomicLong owners = new AtomicLong();

  // Guarded by this.
  private final Set<Claim> claims = new HashSet<>();
  private final CompletableFuture<Boolean> noClaimsLeft = new CompletableFuture<>();
  private boolean closed;

  public Site(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  public Dispatcher dispatcher() {
    return dispatcher;
  }

  /** Ends all waits and holds, and then the client. */
  public void close() {
    List<Claim> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(claims);
    }
    if (!open.isEmpty()) {
      open.forEach(Claim::clientClosing);
      try {
        Uninterruptibles.getUninterruptibly(noClaimsLeft, GOODBYE);
      } catch (ExecutionException | TimeoutException unanswered) {
        open.forEach(Claim::clientClosed);
      }
    }
    dispatcher.close();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  String newOwnerId() {
    return id + owners.incrementAndGet();
  }

  /** Returns false if it is too late. Otherwise the client runs until the claim has left. */
  synchronized boolean enter(Claim claim) {
    if (!closed) {
      claims.add(claim);
    }
    return claims.contains(claim);
  }

  synchronized void leave(Claim claim) {
    claims.remove(claim);
    if (closed && claims.isEmpty()) {
      noClaimsLeft.complete(true);
    }
  }

  /** Runs a task on the I/O thread. */
  Future<?> schedule(long delayNanos, Runnable task) {
    return dispatcher.io().schedule(task, delayNanos, NANOSECONDS);
  }
}
