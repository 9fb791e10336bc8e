package io.redoubt.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redoubt.client.error.LockTimeoutException;
import io.redoubt.client.error.LockUnavailableException;
import io.redoubt.client.internal.lease.Acquisition;
import io.redoubt.client.internal.lease.AllOf;
import io.redoubt.client.internal.lease.Hold;
import io.redoubt.client.internal.lease.Recipe;
import io.redoubt.client.internal.lease.Target;
import io.redoubt.client.internal.lease.Terms;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * A lock, and the terms on which to take it. It is immutable, costs nothing to make, and may be
 * shared among threads. Each acquire is a new owner, so it is not reentrant; {@link #asJavaLock}
 * is.
 *
 * <pre>{@code
 * try (HeldLock held = store.lock("payroll").acquire(Duration.ofSeconds(5))) {
 *   ledger.pay(salaries, held.fencingToken());
 * }
 * }</pre>
 *
 * <p>Every way to acquire fails with {@link LockUnavailableException} if the client is closed, if
 * the thread is interrupted (which stays set), or if the cluster has not answered by the end of the
 * wait and the client's timeout. None leaves a hold or a waiter behind.
 */
public final class DistributedLock {
  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  final Recipe recipe;
  private final Terms terms;

  DistributedLock(Recipe recipe, Terms terms) {
    this.recipe = recipe;
    this.terms = terms;
  }

  static DistributedLock of(Target... targets) {
    return new DistributedLock(new AllOf(List.of(targets)), Terms.DEFAULT);
  }

  /**
   * The same lock with a lease that is renewed while it is held. If the holder dies, others wait
   * for at most this long. The default is 10 s.
   */
  public DistributedLock withLease(Duration lease) {
    return new DistributedLock(recipe, terms.withLease(lease, true));
  }

  /** The same lock with a lease that only {@link HeldLock#extend} renews. */
  public DistributedLock withFixedLease(Duration lease) {
    return new DistributedLock(recipe, terms.withLease(lease, false));
  }

  /** Takes the lock if it is free and nobody waits for it. */
  public Optional<HeldLock> tryAcquire() {
    return tryAcquire(Duration.ZERO);
  }

  /** Takes the lock, or is empty if others have it for the whole wait. */
  public Optional<HeldLock> tryAcquire(Duration wait) {
    checkWait(wait);
    try {
      return acquireInterruptibly(NANOSECONDS.convert(wait));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LockUnavailableException("The thread was interrupted");
    }
  }

  /** Takes the lock, however long others have it or the cluster is away. */
  public HeldLock acquire() {
    return acquire(FOREVER);
  }

  /**
   * Takes the lock.
   *
   * @throws LockTimeoutException if others have it for the whole wait
   */
  public HeldLock acquire(Duration wait) {
    return tryAcquire(wait).orElseThrow(() -> timeout(wait));
  }

  /** {@link #acquire()} without blocking. Cancelling the future leaves the queue. */
  public CompletableFuture<HeldLock> acquireAsync() {
    return acquireAsync(FOREVER);
  }

  /**
   * {@link #acquire(Duration)} without blocking. Cancelling this future, or completing it in any
   * other way, leaves the queue. Futures derived from it cannot do that.
   */
  public CompletableFuture<HeldLock> acquireAsync(Duration wait) {
    checkWait(wait);
    Acquisition acquisition = recipe.prepare(terms, NANOSECONDS.convert(wait));
    CompletableFuture<HeldLock> future = new CompletableFuture<>();
    AtomicReference<@Nullable HeldLock> granted = new AtomicReference<>();
    var unusedCleanUp =
        future.whenComplete(
            (held, failure) -> {
              if (held == null || !held.equals(granted.get())) {
                acquisition.cancel();
              }
            });
    var unusedDelivery =
        acquisition
            .start()
            .whenComplete(
                (hold, failure) -> {
                  if (failure == null && hold.isPresent()) {
                    granted.set(handle(hold.get()));
                    acquisition.callBack(() -> future.complete(granted.get()));
                  } else if (!future.isDone()) {
                    Throwable cause = failure == null ? timeout(wait) : failure;
                    acquisition.callBack(() -> future.completeExceptionally(cause));
                  }
                });
    return future;
  }

  /**
   * A view that belongs to the thread which locks it, and is reentrant across all views of the same
   * lock from the same client. It has no conditions. If the lock was lost meanwhile, locking again
   * and the last {@code unlock} throw {@link io.redoubt.client.error.LockLostException}.
   */
  public Lock asJavaLock() {
    return new JavaLock(this);
  }

  @Override
  public String toString() {
    return recipe.toString();
  }

  Optional<HeldLock> acquireInterruptibly(long waitNanos) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Acquisition acquisition = recipe.prepare(terms, waitNanos);
    try {
      return acquisition.start().get().map(this::handle);
    } catch (InterruptedException e) {
      acquisition.cancel();
      throw e;
    } catch (ExecutionException e) {
      throw thrownHere(e);
    }
  }

  /** Keeps its place in the queue through interrupts. */
  Optional<HeldLock> acquireUninterruptibly(long waitNanos) {
    try {
      return recipe.prepare(terms, waitNanos).start().join().map(this::handle);
    } catch (CompletionException e) {
      throw thrownHere(e);
    }
  }

  private HeldLock handle(Hold hold) {
    return new HeldLock(recipe, hold);
  }

  private LockTimeoutException timeout(Duration wait) {
    return new LockTimeoutException(toString(), wait);
  }

  /** The stack of the I/O thread would tell the user nothing. */
  private static RuntimeException thrownHere(Exception wrapper) {
    return (RuntimeException) requireNonNull(wrapper.getCause()).fillInStackTrace();
  }

  private static void checkWait(Duration wait) {
    checkArgument(!wait.isNegative(), "a wait must not be negative, as %s is", wait);
  }
}
