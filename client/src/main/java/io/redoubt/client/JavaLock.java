package io.redoubt.client;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redoubt.client.error.LockLostException;
import io.redoubt.client.internal.lease.Recipe;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** See {@link DistributedLock#asJavaLock}. */
final class JavaLock implements Lock {
  /** What each thread holds. A recipe names its client, so clients share nothing here. */
  private static final ThreadLocal<Map<Recipe, Entry>> HELD = ThreadLocal.withInitial(HashMap::new);

  private record Entry(HeldLock held, long depth) {}

  private final DistributedLock lock;

  JavaLock(DistributedLock lock) {
    this.lock = lock;
  }

  @Override
  public void lock() {
    checkState(reenter() || enter(lock.acquireUninterruptibly(Long.MAX_VALUE)));
  }

  @Override
  public void lockInterruptibly() throws InterruptedException {
    checkState(tryLock(Long.MAX_VALUE, NANOSECONDS));
  }

  @Override
  public boolean tryLock() {
    return reenter() || enter(lock.acquireUninterruptibly(0));
  }

  @Override
  public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return reenter() || enter(lock.acquireInterruptibly(unit.toNanos(time)));
  }

  @Override
  public void unlock() {
    Entry entry = HELD.get().remove(lock.recipe);
    if (entry == null) {
      throw new IllegalMonitorStateException(lock + " is not held by this thread");
    }
    if (entry.depth() > 1) {
      HELD.get().put(lock.recipe, new Entry(entry.held(), entry.depth() - 1));
      return;
    }
    try (HeldLock held = entry.held()) {
      checkHeld(held);
    }
  }

  @Override
  public Condition newCondition() {
    throw new UnsupportedOperationException("A distributed lock has no conditions");
  }

  @Override
  public String toString() {
    return lock.toString();
  }

  private boolean enter(Optional<HeldLock> grant) {
    grant.ifPresent(held -> HELD.get().put(lock.recipe, new Entry(held, 1)));
    return grant.isPresent();
  }

  private boolean reenter() {
    Entry entry = HELD.get().get(lock.recipe);
    if (entry != null) {
      checkHeld(entry.held());
      HELD.get().put(lock.recipe, new Entry(entry.held(), entry.depth() + 1));
    }
    return entry != null;
  }

  private static void checkHeld(HeldLock held) {
    if (!held.isHeld()) {
      throw new LockLostException(held + " was lost while this thread relied on it");
    }
  }
}
