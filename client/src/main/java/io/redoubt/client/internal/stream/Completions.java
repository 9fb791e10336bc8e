package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' callbacks away from the I/O thread.
 *
 * <p>Normally one worker empties the queue, and is woken once for a whole batch of replies. When
 * the queue stands still, because a callback blocks, another worker takes over. So a callback may
 * even wait for a future that is queued behind it.
 *
 * @param <T> what there is to complete
 */
final class Completions<T> {
  private static final long STALL_MILLIS = 20;

  private final ScheduledExecutorService io;
  private final Executor workers;
  private final Consumer<T> action;
  private final Queue<T> queue = new ConcurrentLinkedQueue<>();

  /** The worker that will see whatever is added next, if any. */
  private final AtomicReference<@Nullable Worker> onDuty = new AtomicReference<>();

  // I/O thread only.
  private boolean wakeScheduled;
  private boolean watching;

  /** {@code action} must not throw. */
  Completions(ScheduledExecutorService io, Executor workers, Consumer<T> action) {
    this.io = io;
    this.workers = workers;
    this.action = action;
  }

  /** I/O thread only. */
  void add(T item) {
    queue.add(item);
    if (!wakeScheduled) {
      wakeScheduled = true;
      io.execute(this::wake);
    }
  }

  private void wake() {
    wakeScheduled = false;
    if (!watching) {
      watch();
    }
    Worker worker = new Worker();
    if (onDuty.compareAndSet(null, worker)) {
      workers.execute(worker);
    }
  }

  private void watch() {
    T head = queue.peek();
    watching = head != null;
    if (head != null) {
      var unused = io.schedule(() -> helpIfStillAt(head), STALL_MILLIS, MILLISECONDS);
    }
  }

  private void helpIfStillAt(T head) {
    if (head.equals(queue.peek())) {
      Worker relief = new Worker();
      onDuty.set(relief);
      workers.execute(relief);
    }
    watch();
  }

  private final class Worker implements Runnable {
    @Override
    public void run() {
      do {
        for (T item = queue.poll(); item != null; item = queue.poll()) {
          action.accept(item);
          // An interrupt that one callback leaves behind is not meant for the next.
          Thread.interrupted();
        }
      } while (onDuty.compareAndSet(this, null)
          && !queue.isEmpty()
          && onDuty.compareAndSet(null, this));
    }
  }
}
