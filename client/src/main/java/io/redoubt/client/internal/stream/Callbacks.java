package io.redoubt.client.internal.stream;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Runs users' code that no command's reply set off, such as a listener. Any thread may call it.
 *
 * <p>Every task that was accepted has started by the time {@link #close} returns.
 */
final class Callbacks {
  private final ScheduledExecutorService io;
  private final Completions<Runnable> completions;
  private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

  // Guarded by this.
  private int queued;
  private boolean closed;

  Callbacks(ScheduledExecutorService io, Executor workers) {
    this.io = io;
    this.completions = new Completions<>(io, workers, this::run);
  }

  synchronized boolean offer(Runnable task) {
    if (!closed) {
      queued++;
      io.execute(() -> completions.add(task));
    }
    return !closed;
  }

  void close() {
    synchronized (this) {
      closed = true;
      noteIfDrained();
    }
    drained.join();
  }

  private void run(Runnable task) {
    synchronized (this) {
      queued--;
      noteIfDrained();
    }
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      Thread worker = Thread.currentThread();
      worker.getUncaughtExceptionHandler().uncaughtException(worker, e);
    }
  }

  private void noteIfDrained() {
    if (closed && queued == 0) {
      drained.complete(true);
    }
  }
}
