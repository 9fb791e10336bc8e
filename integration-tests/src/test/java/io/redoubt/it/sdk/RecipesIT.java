package io.redoubt.it.sdk;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.redoubt.client.Redoubt;
import io.redoubt.client.recipe.ClaimedTask;
import io.redoubt.client.recipe.DelayedQueue;
import io.redoubt.client.recipe.RateLimiter;
import io.redoubt.client.recipe.RateLimiter.Decision;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.ShowLogsOnFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rate limiters and the delayed queue, shared by two clients of three groups. */
@ExtendWith(ShowLogsOnFailure.class)
class RecipesIT {
  private static final String ADDRESS = "localhost:7379";
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final Duration SHORT = Duration.ofMillis(200);

  private static Cluster cluster;
  private static Redoubt one;
  private static Redoubt other;

  @BeforeAll
  static void start() {
    cluster = Cluster.builder().groups(3).start();
    one = Redoubt.connect(cluster.grpcAddresses());
    other = Redoubt.connect(cluster.grpcAddresses());
  }

  @AfterAll
  static void stop() {
    one.close();
    other.close();
    cluster.close();
  }

  private static RateLimiter limiter(String kind, Redoubt store, long limit, Duration window) {
    return kind.equals("fixed")
        ? RateLimiter.fixedWindow(store, kind, limit, window)
        : RateLimiter.slidingWindow(store, kind, limit, window);
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "sliding"})
  void rivalsShareExactlyTheLimit(String kind) {
    List<RateLimiter> rivals =
        List.of(limiter(kind, one, 301, LONG), limiter(kind, other, 301, LONG));
    List<CompletableFuture<Decision>> asked =
        IntStream.range(0, 500)
            .mapToObj(i -> rivals.get(i % 2).tryAcquireAsync("busy", 3))
            .toList();
    assertThat(asked.stream().map(CompletableFuture::join).filter(Decision::allowed))
        .hasSize(100)
        .extracting(Decision::remaining)
        .doesNotHaveDuplicates();

    Decision refused = rivals.get(0).tryAcquire("busy", 2);
    assertThat(refused.remaining()).isOne();
    assertThat(refused.retryAfter()).isPositive().isLessThanOrEqualTo(LONG);
    assertThat(rivals.get(1).tryAcquire("busy")).isEqualTo(new Decision(true, 0, Duration.ZERO));
    assertThat(rivals.get(1).tryAcquire("idle").remaining()).isEqualTo(300);
    assertThatIllegalArgumentException().isThrownBy(() -> rivals.get(0).tryAcquire("busy", 302));
  }

  @ParameterizedTest
  @ValueSource(strings = {"fixed", "sliding"})
  void permitsComeBackWhenTheRefusalSaidAndAnIdleSubjectLeavesNothing(String kind) {
    RateLimiter limiter = limiter(kind, one, 2, SHORT);
    Decision refused =
        Poll.value(
            "a refusal",
            () -> Optional.of(limiter.tryAcquire("patient", 2)).filter(it -> !it.allowed()));
    Poll.sleep(refused.retryAfter().plusMillis(20));
    assertThat(limiter.tryAcquire("patient", 2).allowed()).isTrue();
    Poll.until("the key to expire", () -> one.keys("limiter:" + kind + ":patient").isEmpty());
  }

  @Test
  void aSlidingWindowFreesEachPermitAtItsOwnTime() {
    RateLimiter limiter = limiter("sliding", one, 2, LONG);
    limiter.tryAcquire("spread");
    Poll.sleep(SHORT);
    limiter.tryAcquire("spread");
    Duration forBoth = limiter.tryAcquire("spread", 2).retryAfter();
    Duration forOne = limiter.tryAcquire("spread", 1).retryAfter();
    assertThat(forBoth.minus(forOne)).isGreaterThan(SHORT.dividedBy(2));
  }

  @Test
  void eachTaskGoesToOneWorkerThoughALeaderDies() throws Exception {
    int tasks = 120;
    DelayedQueue queue = DelayedQueue.named(one, "work");
    IntStream.range(0, tasks).forEach(n -> queue.schedule("t" + n, "" + n, Duration.ofMillis(n)));
    assertThat(one.keys("queue:{work*:due").stream().map(cluster::groupOf)).contains(0, 1, 2);

    Queue<String> done = new ConcurrentLinkedQueue<>();
    AtomicBoolean killed = new AtomicBoolean();
    ClusterNode victim = cluster.leaderOf(0);
    List<Callable<Void>> workers = new ArrayList<>();
    for (Redoubt store : List.of(one, other, one, other)) {
      DelayedQueue own = DelayedQueue.named(store, "work");
      workers.add(
          () -> {
            while (own.size() > 0) {
              own.tryClaim(LONG, SHORT)
                  .ifPresent(
                      task -> {
                        done.add(task.payload());
                        assertThat(task.confirm()).isTrue();
                      });
              if (done.size() > tasks / 3 && !killed.getAndSet(true)) {
                victim.kill();
              }
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> worker : threads.invokeAll(workers, Poll.PATIENCE.toSeconds(), SECONDS)) {
        worker.get();
      }
    } finally {
      threads.shutdownNow();
      if (killed.get()) {
        victim.start();
        cluster.awaitReady();
      }
    }
    assertThat(done).hasSize(tasks).doesNotHaveDuplicates();
    assertThat(one.keys("queue:{work*")).isEmpty();
  }

  @Test
  void aTaskComesBackIfItsWorkerNeverConfirms() throws InterruptedException {
    DelayedQueue queue = DelayedQueue.named(one, "lost");
    String id = queue.schedule("mail", Duration.ZERO);
    ClaimedTask abandoned = queue.tryClaim(SHORT, LONG).orElseThrow();
    ClaimedTask again =
        DelayedQueue.named(other, "lost").tryClaim(LONG, Poll.PATIENCE).orElseThrow();

    assertThat(List.of(again.id(), again.payload(), again.attempt()))
        .isEqualTo(List.of(id, "mail", 2L));
    assertThat(abandoned.confirm()).isFalse();
    assertThat(abandoned.extend(LONG)).isFalse();
    assertThat(again.confirm()).isTrue();
    assertThat(queue.size()).isZero();
  }

  @Test
  void theGuidesExamplePrintsWhatThePageSays(@TempDir Path scratch) throws IOException {
    Guide guide = new Guide("recipes.md");
    String example = guide.blocks("java").get(0);
    assertThat(example).contains(ADDRESS);
    String output = Guide.run(example.replace(ADDRESS, cluster.node(0).grpcAddress()), scratch);
    assertThat(output.lines()).containsSubsequence(guide.blocks("text").get(0).lines().toList());
  }

  @Test
  void tasksCanBeMovedAndCancelled() throws InterruptedException {
    DelayedQueue queue = DelayedQueue.named(one, "moved", 2);
    queue.schedule("timer", "late", LONG);
    assertThat(queue.tryClaim(LONG, SHORT)).isEmpty();

    queue.schedule("timer", "soon", Duration.ZERO);
    ClaimedTask first = queue.tryClaim(Duration.ofMillis(1), LONG).orElseThrow();
    assertThat(first.extend(LONG)).isTrue();
    assertThat(queue.tryClaim(LONG, SHORT)).isEmpty();
    assertThat(first.retryAfter(Duration.ZERO)).isTrue();
    assertThat(first.confirm()).isFalse();

    ClaimedTask second = queue.tryClaim(LONG, LONG).orElseThrow();
    assertThat(second.payload()).isEqualTo("soon");
    queue.schedule("timer", "anew", LONG);
    assertThat(second.confirm()).isFalse();
    assertThat(queue.cancel("timer")).isTrue();
    assertThat(queue.cancel("timer")).isFalse();
  }
}
