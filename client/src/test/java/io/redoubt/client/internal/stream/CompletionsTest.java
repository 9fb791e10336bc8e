package io.redoubt.client.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.client.internal.routing.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CompletionsTest {
  private final Threads threads = new Threads();
  private final Completions<Runnable> completions =
      new Completions<>(threads.io(), threads.workers(), Runnable::run);

  @AfterEach
  void stop() {
    threads.stop();
  }

  @Test
  void runsEachItemOnce() throws InterruptedException {
    int items = 100_000;
    AtomicInteger runs = new AtomicInteger();
    CountDownLatch done = new CountDownLatch(items);
    for (int i = 0; i < items; i++) {
      add(
          () -> {
            runs.incrementAndGet();
            done.countDown();
          });
    }
    assertThat(done.await(1, TimeUnit.MINUTES)).isTrue();
    assertThat(runs).hasValue(items);
  }

  @Test
  void itemsMayWaitForThoseBehindThem() {
    CompletableFuture<String> last = new CompletableFuture<>();
    CompletableFuture<String> first = new CompletableFuture<>();
    add(() -> first.complete(last.join()));
    add(last::join);
    add(() -> last.complete("done"));
    assertThat(first).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("done");
  }

  private void add(Runnable item) {
    threads.io().execute(() -> completions.add(item));
  }
}
