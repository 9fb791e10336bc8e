package io.redoubt.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.client.error.LossReason;
import io.redoubt.client.internal.lease.Hold;
import io.redoubt.client.internal.lease.Recipe;
import io.redoubt.client.internal.lease.Target;
import io.redoubt.proto.wire.Bytes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * A lock that has been granted. Any thread may use and close it.
 *
 * <p>{@link #isHeld} turns false before the lock can pass to another, but a process may pause
 * between that check and its next step. Only {@link #fenced} commands, and resources that check the
 * {@link #fencingToken}, are safe from that.
 */
public final class HeldLock implements AutoCloseable {
  private static final long LONGEST_CLOSE_NANOS = SECONDS.toNanos(10);

  private final Recipe recipe;
  private final Hold hold;

  HeldLock(Recipe recipe, Hold hold) {
    this.recipe = recipe;
    this.hold = hold;
  }

  /** Higher than that of every earlier grant of this lock. */
  public long fencingToken() {
    return hold.token();
  }

  /** Reads the clocks, and sends nothing. Once it is false it stays so. */
  public boolean isHeld() {
    return hold.leftNanos() > 0;
  }

  /** For how long {@link #isHeld} stays true if no renewal is answered. */
  public Duration timeLeft() {
    return Duration.ofNanos(hold.leftNanos());
  }

  /**
   * Calls the listener once, on a worker thread, if the lock is lost before it is closed. If it is
   * lost already, the listener runs at once on this thread.
   */
  public void onLost(Consumer<LossReason> listener) {
    hold.onLost(requireNonNull(listener));
  }

  /**
   * Starts the lease afresh, and waits to hear so. Returns false if the lock was lost or closed
   * first, or if the thread was interrupted, which stays set.
   */
  public boolean extend() {
    return await(hold.renew(), Long.MAX_VALUE);
  }

  /**
   * The store's commands, each applied only if this lock is still held at that instant. Otherwise
   * it throws {@link io.redoubt.client.error.LockLostException}. The keys must lie in the lock's
   * group; a {@code {tag}} that they share with its name makes sure of it.
   *
   * @throws UnsupportedOperationException for a Redlock, or several locks: see {@link #fencedBy}
   */
  public Commands<String, String> fenced() {
    if (recipe.fences().size() != 1) {
      throw new UnsupportedOperationException(
          recipe + " has no single lock to fence with. Use fencedBy or the fencing token.");
    }
    return fencedBy(recipe.fences().get(0));
  }

  /** {@link #fenced}, by one of the locks of a {@link Redoubt#multiLock}. */
  public Commands<String, String> fencedBy(String name) {
    Bytes wanted = Target.nameOf(name);
    return fencedBy(
        recipe.fences().stream()
            .filter(target -> target.name().equals(wanted))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(recipe + " cannot fence by " + name)));
  }

  /**
   * Releases the lock, and waits until others can take it. It never throws, and may be repeated.
   * The wait ends with the lease, after 10 s or at an interrupt, and the release then goes on in
   * the background.
   */
  @Override
  public void close() {
    long patienceNanos = Math.min(hold.leftNanos(), LONGEST_CLOSE_NANOS);
    var unused = await(hold.release(), patienceNanos);
  }

  @Override
  public String toString() {
    return recipe + " with token " + fencingToken();
  }

  private Commands<String, String> fencedBy(Target lock) {
    return new Commands<>(
        lock.site().dispatcher(), new Fence(lock.name(), hold), Codec.TEXT, Codec.TEXT);
  }

  private static boolean await(CompletableFuture<Boolean> step, long nanos) {
    try {
      return step.get(nanos, NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }
}
