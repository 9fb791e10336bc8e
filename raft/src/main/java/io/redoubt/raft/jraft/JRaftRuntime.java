package io.redoubt.raft.jraft;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import com.alipay.sofa.jraft.util.concurrent.DefaultFixedThreadsExecutorGroupFactory;
import com.alipay.sofa.jraft.util.concurrent.FixedThreadsExecutorGroup;
import com.alipay.sofa.jraft.util.concurrent.SingleThreadExecutor;
import io.redoubt.raft.Threads;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What JRaft keeps once per JVM. This class must be loaded before any of JRaft's. */
final class JRaftRuntime {
  static final int SNAPSHOT_CHUNK_BYTES = 1 << 20;

  static {
    // JRaft's messages come from an old protoc; without this, each parse builds a warning.
    System.setProperty("com.google.protobuf.use_unsafe_pre22_gencode", "true");
    // JRaft grows a snapshot chunk's buffer by this much at a time, copying it at each step.
    System.setProperty("jraft.byte_buf.size", Integer.toString(SNAPSHOT_CHUNK_BYTES));
    // A heartbeat that this pool rejects is never sent again.
    System.setProperty("jraft.rpc.closure.threadpool.size.max", "4096");
    System.setProperty("jraft.rpc.closure.threadpool.size.min", "1");
  }

  /** Set while a thread is in {@link Appender}. */
  static final ThreadLocal<Boolean> APPENDING = ThreadLocal.withInitial(() -> false);

  /** Never rejects. JRaft's own pool does when full, which loses a replicator's wake-up. */
  static final Workers WORKERS = new Workers();

  static final class Workers extends ThreadPoolExecutor {
    private Workers() {
      super(
          0,
          Integer.MAX_VALUE,
          60,
          SECONDS,
          new SynchronousQueue<>(),
          Threads.named("raft-worker"));
    }

    /**
     * A thread that appends only ever submits replicators' wake-ups and refusals. Neither blocks on
     * our transport, so it runs them itself, which saves two hand-offs an entry.
     */
    @Override
    public void execute(Runnable task) {
      if (APPENDING.get()) {
        task.run();
      } else {
        super.execute(task);
      }
    }

    void executeElsewhere(Runnable task) {
      super.execute(task);
    }
  }

  private static final Set<String> GROUPS = ConcurrentHashMap.newKeySet();

  private JRaftRuntime() {}

  static void prepare(String group) {
    if (GROUPS.add(group)) {
      ThreadPoolsFactory.registerThreadPool(group, WORKERS);
    }
  }

  /**
   * Handles answers to appends on the transport's thread. That saves a hand-off, and avoids JRaft's
   * own executor, which can sleep through a task for a second.
   */
  static FixedThreadsExecutorGroup onCallersThread() {
    SingleThreadExecutor direct =
        new SingleThreadExecutor() {
          @Override
          public void execute(Runnable task) {
            task.run();
          }

          @Override
          public boolean shutdownGracefully() {
            return true;
          }

          @Override
          public boolean shutdownGracefully(long timeout, TimeUnit unit) {
            return true;
          }
        };
    return DefaultFixedThreadsExecutorGroupFactory.INSTANCE.newExecutorGroup(
        new SingleThreadExecutor[] {direct});
  }
}
