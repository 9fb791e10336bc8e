package io.redoubt.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Threads that lock and unlock without pause. An error, or two holders of a lock, ends the run. */
final class Locking implements Load {
  /**
   * Empty holds would seldom overlap even under a broken lock, so each thread's first hold of a
   * round lasts this long. That costs every system the same time.
   */
  private static final Duration LINGER = Duration.ofMillis(1);

  private final LockClient client;
  private final List<Contender> contenders;
  private final ExecutorService threads;

  /** The threads are dealt out evenly among the locks. */
  Locking(LockClient client, int threads, int locks) {
    List<AtomicBoolean> occupied = Stream.generate(AtomicBoolean::new).limit(locks).toList();
    this.client = client;
    this.contenders =
        IntStream.range(0, threads)
            .map(thread -> thread % locks)
            .mapToObj(lock -> new Contender(client.mutex("lock-" + lock), occupied.get(lock)))
            .toList();
    this.threads = Executors.newFixedThreadPool(threads);
  }

  @Override
  public Sample run(Duration duration) {
    Histogram latencies = Sample.newHistogram();
    long end = System.nanoTime() + duration.toNanos();
    CompletableFuture<?>[] running =
        contenders.stream()
            .map(contender -> runAsync(() -> contender.runUntil(end, latencies), threads))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(running)
        .orTimeout(duration.plus(Poll.PATIENCE).toSeconds(), SECONDS)
        .join();
    return Sample.rate(latencies, duration.toNanos(), 0);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    client.close();
  }

  /** One thread's part. All who want the same lock share {@code occupied}. */
  private record Contender(LockClient.Mutex mutex, AtomicBoolean occupied) {
    /** A turn that ends late does not count, so a straggler does not stretch the round. */
    void runUntil(long end, Histogram latencies) {
      long asked = System.nanoTime();
      for (long released = takeTurn(LINGER);
          released - end < 0;
          released = takeTurn(Duration.ZERO)) {
        latencies.recordValue(released - asked);
        asked = released;
      }
    }

    /** Returns the time at which the turn was over. */
    private long takeTurn(Duration hold) {
      try {
        mutex.holdFor(() -> occupy(hold));
      } catch (Exception e) {
        throw new CompletionException(e);
      }
      return System.nanoTime();
    }

    private void occupy(Duration time) {
      checkState(!occupied.getAndSet(true), "Two threads hold one lock");
      if (!time.isZero()) {
        Poll.sleep(time);
      }
      occupied.set(false);
    }
  }
}
