package io.redoubt.it.lock;

import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Repeats a step on a thread of its own. The step's first failure fails the test. */
final class Loop implements AutoCloseable {
  private static final int MAX_ROUNDS = 100_000;
  private static final Duration PAUSE = Duration.ofMillis(5);

  private final AtomicInteger rounds = new AtomicInteger();
  private final CompletableFuture<Void> ended;
  private volatile boolean stopping;

  Loop(Runnable step) {
    ended = CompletableFuture.runAsync(() -> repeat(step), job -> new Thread(job).start());
  }

  private void repeat(Runnable step) {
    while (!stopping && rounds.get() < MAX_ROUNDS) {
      step.run();
      rounds.incrementAndGet();
      Poll.sleep(PAUSE);
    }
  }

  void awaitRounds(int more) {
    int goal = rounds.get() + more;
    Poll.until(
        more + " more rounds",
        () -> {
          ended.getNow(null);
          return rounds.get() >= goal;
        });
  }

  @Override
  public void close() {
    stopping = true;
    ended.orTimeout(Poll.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }
}
