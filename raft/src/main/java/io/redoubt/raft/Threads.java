package io.redoubt.raft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the daemon threads of a node. */
public final class Threads {
  private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

  private Threads() {}

  public static ThreadFactory named(String name) {
    return new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
  }

  /** Runs a task later, unless the timer has stopped. */
  public static void after(long millis, ScheduledExecutorService timer, Runnable task) {
    try {
      Future<?> unused = timer.schedule(logged(task), millis, MILLISECONDS);
    } catch (RejectedExecutionException stopped) {
      // The node is closing.
    }
  }

  /** Runs a task again and again until the timer stops, also after it has thrown. */
  public static void every(long millis, ScheduledExecutorService timer, Runnable task) {
    Future<?> unused = timer.scheduleWithFixedDelay(logged(task), millis, millis, MILLISECONDS);
  }

  private static Runnable logged(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException e) {
        LOG.error("A background task failed", e);
      }
    };
  }
}
