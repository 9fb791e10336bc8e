package io.redoubt.server.lock;

/**
 * How much of a lock a hold takes. Holds go together only if they have the same limit, and their
 * permits fit in it. That one rule gives plain locks, read-write locks and semaphores.
 */
public record Share(long limit, long permits) {
  public static final Share EXCLUSIVE = new Share(1, 1);
  public static final Share SHARED = new Share(Long.MAX_VALUE, 1);
}
