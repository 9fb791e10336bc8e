package io.redoubt.client.internal.routing;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.netty.shaded.io.netty.channel.EventLoop;
import io.grpc.netty.shaded.io.netty.channel.SingleThreadIoEventLoop;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.FastThreadLocalThread;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;

/** All threads of one client. They are daemons. */
public final class Threads {
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

  private final Set<Thread> started = ConcurrentHashMap.newKeySet();
  private final EventLoop io =
      new SingleThreadIoEventLoop(null, factory("redoubt-io"), NioIoHandler.newFactory());
  private final ExecutorService workers = Executors.newCachedThreadPool(factory("redoubt-worker"));

  /**
   * Runs the sockets and the origins, so nothing is handed between them. It runs no user's code.
   */
  public EventLoop io() {
    return io;
  }

  /** For whatever may block: users' callbacks and name look-ups. */
  public Executor workers() {
    return workers;
  }

  /** Waits for the threads to end, except the calling one and those stuck in a user's callback. */
  public void stop() {
    var unused = io.shutdownGracefully(0, 0, SECONDS);
    long deadline = System.nanoTime() + STOP_PATIENCE.toNanos();
    var unusedInTime = Uninterruptibles.awaitTerminationUninterruptibly(io, STOP_PATIENCE);
    workers.shutdown();
    for (Thread thread : started) {
      if (!thread.equals(Thread.currentThread())) {
        Uninterruptibles.joinUninterruptibly(thread, deadline - System.nanoTime(), NANOSECONDS);
      }
    }
  }

  private ThreadFactory factory(String name) {
    return task -> {
      Thread thread = new FastThreadLocalThread(task, name);
      thread.setDaemon(true);
      started.removeIf(old -> old.getState() == Thread.State.TERMINATED);
      started.add(thread);
      return thread;
    };
  }
}
