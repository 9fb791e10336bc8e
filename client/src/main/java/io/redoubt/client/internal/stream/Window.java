package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Semaphore;

/**
 * Bounds the commands in flight by count and by bytes. One semaphore does both: it counts bytes,
 * and no command weighs less than an equal share of them.
 */
final class Window {
  private final int leastWeight;
  private final int capacity;
  private final Semaphore room;

  Window(int maxCommands, int maxBytes) {
    leastWeight = Math.max(1, maxBytes / maxCommands);
    capacity = Math.min(maxBytes, leastWeight * maxCommands);
    // Fair, or small commands would starve a large one.
    room = new Semaphore(capacity, true);
  }

  /** A command that is larger than the window fills it, and so travels alone. */
  int weigh(long bytes) {
    return (int) Math.min(capacity, Math.max(leastWeight, bytes));
  }

  boolean enter(int weight, long timeoutNanos) throws InterruptedException {
    return room.tryAcquire(weight, timeoutNanos, NANOSECONDS);
  }

  void leave(int weight) {
    room.release(weight);
  }

  /** Waits until all commands that have entered so far have left. */
  void awaitEmpty() {
    room.acquireUninterruptibly(capacity);
    room.release(capacity);
  }
}
