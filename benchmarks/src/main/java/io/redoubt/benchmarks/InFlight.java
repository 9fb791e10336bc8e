package io.redoubt.benchmarks;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Histogram;

/** One thread that keeps a fixed number of requests in flight on one client. */
final class InFlight implements Load {
  private final AsyncStore store;
  private final Access access;
  private final int limit;

  InFlight(AsyncStore store, Access access, int limit) {
    this.store = store;
    this.access = access;
    this.limit = limit;
    store.fill();
  }

  @Override
  public Sample run(Duration duration) {
    Histogram latencies = Sample.newHistogram();
    LongAdder errors = new LongAdder();
    Semaphore room = new Semaphore(limit);
    long start = System.nanoTime();
    for (long now = start; now - start < duration.toNanos(); ) {
      room.acquireUninterruptibly();
      long sent = System.nanoTime();
      var unused =
          request()
              .whenComplete(
                  (result, failure) -> {
                    // Every key was written, so a read that finds none is an error too.
                    if (failure == null && !Boolean.FALSE.equals(result)) {
                      latencies.recordValue(System.nanoTime() - sent);
                    } else {
                      errors.increment();
                    }
                    room.release();
                  });
      now = sent;
    }
    room.acquireUninterruptibly(limit);
    return Sample.rate(latencies, System.nanoTime() - start, errors.sum());
  }

  private CompletableFuture<?> request() {
    byte[] key = Data.KEY_BYTES.get(ThreadLocalRandom.current().nextInt(Data.KEY_BYTES.size()));
    return access == Access.SET ? store.set(key, Data.VALUE_BYTES) : store.get(key);
  }

  @Override
  public void close() {
    store.close();
  }
}
