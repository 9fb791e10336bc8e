package io.redoubt.client;

import io.redoubt.client.internal.lease.Site;
import io.redoubt.client.internal.lease.Target;

/**
 * Many readers, or one writer. They share one queue, so neither kind starves. A holder cannot
 * change from one kind to the other: it would wait for itself.
 */
public final class DistributedReadWriteLock {
  private final DistributedLock read;
  private final DistributedLock write;

  DistributedReadWriteLock(Site site, String name) {
    read = DistributedLock.of(Target.of(site, name, "SHARED"));
    write = DistributedLock.of(Target.of(site, name));
  }

  public DistributedLock readLock() {
    return read;
  }

  /** The same as {@link Redoubt#lock} of that name. */
  public DistributedLock writeLock() {
    return write;
  }
}
