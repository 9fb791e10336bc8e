package io.redoubt.client.recipe;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.redoubt.client.Redoubt;
import io.redoubt.client.error.NotAppliedException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * Tasks that fall due later. A task is claimed by one worker at a time, for a lease, and falls due
 * again if the worker has not confirmed it by then. So it runs at least once, and is confirmed at
 * most once.
 *
 * <p>Tasks are spread by id over shards, and those over the cluster's groups. All users of a queue
 * must give the same number of shards. Any thread may use it.
 */
public final class DelayedQueue {
  private static final int DEFAULT_SHARDS = 8;
  private static final int MAX_SHARDS = 256;

  /** A waiting worker hears of a task that is scheduled meanwhile within this time. */
  private static final long LOOK_AGAIN_MILLIS = 100;

  /** A shard that takes longer to answer is passed over, if any other has answered. */
  private static final long SHARD_PATIENCE_MILLIS = 500;

  private record Outlook(Timers timers, long millisUntilDue) {}

  private final List<Timers> shards;

  private DelayedQueue(List<Timers> shards) {
    this.shards = shards;
  }

  /** A queue with eight shards. */
  public static DelayedQueue named(Redoubt store, String name) {
    return named(store, name, DEFAULT_SHARDS);
  }

  public static DelayedQueue named(Redoubt store, String name, int shards) {
    checkArgument(!name.contains("}"), "a queue's name cannot contain '}': '%s'", name);
    checkArgument(
        shards > 0 && shards <= MAX_SHARDS, "shards must be 1 to %s, not %s", MAX_SHARDS, shards);
    return new DelayedQueue(
        IntStream.range(0, shards).mapToObj(shard -> new Timers(store, name, shard)).toList());
  }

  /** Adds a task, and returns the id that it was given. */
  public String schedule(String payload, Duration delay) {
    String id = UUID.randomUUID().toString();
    schedule(id, payload, delay);
    return id;
  }

  /** Adds a task, or replaces the one with this id and ends any claim on it. */
  public void schedule(String id, String payload, Duration delay) {
    shardOf(id).schedule(id, payload, Spans.millis("delay", delay, 0));
  }

  /** Removes a task, claimed or not. False if there is none. */
  public boolean cancel(String id) {
    return shardOf(id).cancel(id);
  }

  /** The tasks that are not yet confirmed, counted a shard at a time. */
  public long size() {
    return shards.stream().mapToLong(Timers::size).sum();
  }

  /** Claims the task that has been due longest, if any is due. */
  public Optional<ClaimedTask> tryClaim(Duration lease) {
    long leaseMillis = Spans.millis("lease", lease, 1);
    try {
      return claimFrom(outlooks(), leaseMillis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NotAppliedException("A claim", "The thread was interrupted");
    }
  }

  /** The same, but waits up to {@code wait} for a task to fall due. */
  public Optional<ClaimedTask> tryClaim(Duration lease, Duration wait) throws InterruptedException {
    long leaseMillis = Spans.millis("lease", lease, 1);
    long deadline = System.nanoTime() + MILLISECONDS.toNanos(Spans.millis("wait", wait, 0));
    while (true) {
      List<Outlook> outlooks = outlooks();
      Optional<ClaimedTask> task = claimFrom(outlooks, leaseMillis);
      long leftNanos = deadline - System.nanoTime();
      if (task.isPresent() || leftNanos <= 0) {
        return task;
      }
      long pause = Math.max(1, Math.min(LOOK_AGAIN_MILLIS, outlooks.get(0).millisUntilDue()));
      NANOSECONDS.sleep(Math.min(leftNanos, MILLISECONDS.toNanos(pause)));
    }
  }

  private static Optional<ClaimedTask> claimFrom(List<Outlook> outlooks, long leaseMillis) {
    for (Outlook outlook : outlooks) {
      Optional<ClaimedTask> task =
          outlook.millisUntilDue() <= 0 ? outlook.timers().claim(leaseMillis) : Optional.empty();
      if (task.isPresent()) {
        return task;
      }
    }
    return Optional.empty();
  }

  /** Soonest first. These are reads, so idle workers add nothing to the log. */
  private List<Outlook> outlooks() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    List<CompletableFuture<Outlook>> asked =
        shards.stream()
            .map(timers -> timers.millisUntilDue().thenApply(millis -> new Outlook(timers, millis)))
            .toList();
    CompletableFuture<?> all = CompletableFuture.allOf(asked.toArray(CompletableFuture<?>[]::new));
    while (true) {
      try {
        all.get(SHARD_PATIENCE_MILLIS, MILLISECONDS);
      } catch (ExecutionException e) {
        if (answered(asked).isEmpty()) {
          Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
        }
      } catch (TimeoutException slow) {
        // Those that have answered will do.
      }
      List<Outlook> outlooks = answered(asked);
      if (!outlooks.isEmpty()) {
        return outlooks;
      }
    }
  }

  private static List<Outlook> answered(List<CompletableFuture<Outlook>> asked) {
    return asked.stream()
        .filter(answer -> answer.isDone() && !answer.isCompletedExceptionally())
        .map(CompletableFuture::join)
        .sorted(Comparator.comparingLong(Outlook::millisUntilDue))
        .toList();
  }

  private Timers shardOf(String id) {
    return shards.get(Math.floorMod(id.hashCode(), shards.size()));
  }
}
