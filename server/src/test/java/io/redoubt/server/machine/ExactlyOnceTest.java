package io.redoubt.server.machine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.origin.Origin;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.raft.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both ends of the batch protocol, an origin and a machine, over a link that misbehaves. */
class ExactlyOnceTest {
  private static final long LONG_ENOUGH = SECONDS.toNanos(60);

  private final TestLog log = new TestLog();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Origin origin = new Origin(0, List.of(this::deliver), thread);
  private volatile Supplier<Fate> fates = () -> Fate.DELIVERED;
  private volatile boolean leading = true;

  private enum Fate {
    DELIVERED,
    REFUSED,
    REQUEST_LOST,
    ANSWER_LOST,
    /** Applied after the sender has been told that it was lost. */
    LATE,
    /** Applied, and never answered, as by a leader that froze. */
    SILENT
  }

  @AfterEach
  void stop() {
    thread.shutdownNow();
  }

  private void deliver(Request request, Consumer<Answer> onAnswer) {
    if (request instanceof Request.Locate) {
      onAnswer.accept(leading ? new Answer.Leading(1) : Answer.Problem.REFUSED);
      return;
    }
    Fate fate = fates.get();
    switch (fate) {
      case DELIVERED -> onAnswer.accept(apply(request));
      case REFUSED -> onAnswer.accept(Answer.Problem.REFUSED);
      case SILENT, ANSWER_LOST -> apply(request);
      case LATE -> Threads.after(15, thread, () -> apply(request));
      case REQUEST_LOST -> {}
    }
    if (Set.of(Fate.ANSWER_LOST, Fate.LATE, Fate.REQUEST_LOST).contains(fate)) {
      onAnswer.accept(Answer.Problem.LOST);
    }
  }

  private Answer apply(Request request) {
    if (request instanceof Request.Read read) {
      ReadBatch batch = new ReadBatch(read.commands());
      log.machine.reader().read(batch, () -> log.time, new SeededRandom(1), false);
      return batch.answer();
    }
    return log.apply(request);
  }

  private CompletableFuture<Reply> submit(Lane lane, long timeoutNanos, String... words) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    lane.submit(
        new Call(0, Args.ofText(words), !words[0].equals("GET"), timeoutNanos) {
          @Override
          protected Origin route() {
            return origin;
          }

          @Override
          protected void complete(Reply result) {
            reply.complete(result);
          }
        });
    return reply;
  }

  private Reply call(long timeoutNanos, String... words) {
    return submit(new Lane(99), timeoutNanos, words).join();
  }

  private static Reply.Code codeOf(Reply reply) {
    return ((Reply.Failure) reply).code();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
  void everyCommandTakesEffectOnceAndInItsLanesOrder(long seed) {
    Random network = new Random(seed);
    List<Fate> mishaps = List.of(Fate.REFUSED, Fate.REQUEST_LOST, Fate.ANSWER_LOST, Fate.LATE);
    fates =
        () ->
            network.nextInt(4) > 0 ? Fate.DELIVERED : mishaps.get(network.nextInt(mishaps.size()));
    Random random = new Random(-seed);
    List<Lane> lanes = LongStream.range(0, 4).mapToObj(Lane::new).toList();
    long[] counts = new long[lanes.size()];
    Map<CompletableFuture<Reply>, Reply> expected = new HashMap<>();
    // Staged on its way in; read back, it is heavy enough to make the session hand commands back.
    String big = "x".repeat(2_500_000);
    assertThat(call(LONG_ENOUGH, "SET", "big", big)).isEqualTo(Reply.OK);
    Reply bigReply = Reply.text(big);

    for (int step = 0; step < 5000; step++) {
      int n = random.nextInt(lanes.size());
      int kind = random.nextInt(200);
      if (kind == 0) {
        expected.put(submit(lanes.get(n), LONG_ENOUGH, "GET", "big"), bigReply);
      } else if (kind < 120 || counts[n] == 0) {
        expected.put(submit(lanes.get(n), LONG_ENOUGH, "INCR", "n" + n), Reply.of(++counts[n]));
      } else {
        expected.put(submit(lanes.get(n), LONG_ENOUGH, "GET", "n" + n), Reply.text("" + counts[n]));
      }
    }

    expected.forEach((reply, wanted) -> assertThat(reply.join()).isEqualTo(wanted));
  }

  @Test
  void withNoLeaderOrOnlyRefusalsAWriteIsNotApplied() {
    long soon = MILLISECONDS.toNanos(100);
    leading = false;
    assertThat(codeOf(call(soon, "INCR", "n"))).isEqualTo(Reply.Code.CLUSTERDOWN);
    leading = true;
    assertThat(call(LONG_ENOUGH, "INCR", "n")).isEqualTo(Reply.ONE);

    fates =
        () -> {
          leading = false;
          return Fate.REFUSED;
        };
    assertThat(codeOf(call(soon, "INCR", "n"))).isEqualTo(Reply.Code.CLUSTERDOWN);

    fates = () -> Fate.DELIVERED;
    leading = true;
    assertThat(call(LONG_ENOUGH, "INCR", "n")).isEqualTo(Reply.of(2));
  }

  @Test
  void aWriteWithNoAnswerIsUncertainButAReadIsNot() {
    call(LONG_ENOUGH, "INCR", "n");
    fates = () -> Fate.SILENT;

    assertThat(codeOf(call(SECONDS.toNanos(1), "INCR", "n"))).isEqualTo(Reply.Code.UNCERTAIN);
    assertThat(codeOf(call(MILLISECONDS.toNanos(100), "GET", "n")))
        .isEqualTo(Reply.Code.CLUSTERDOWN);

    fates = () -> Fate.DELIVERED;
    assertThat(call(LONG_ENOUGH, "INCR", "n")).isEqualTo(Reply.of(3));
  }

  @Test
  void aCallThatExpiresInFlightDoesNotTakeItsBatchWithIt() {
    leading = false;
    call(MILLISECONDS.toNanos(1), "INCR", "n");
    CompletableFuture<Reply> hasty = submit(new Lane(1), SECONDS.toNanos(2), "INCR", "n");
    CompletableFuture<Reply> patient = submit(new Lane(2), LONG_ENOUGH, "INCR", "n");
    AtomicInteger sendings = new AtomicInteger();
    fates =
        () -> sendings.incrementAndGet() == 1 || hasty.isDone() ? Fate.DELIVERED : Fate.ANSWER_LOST;
    leading = true;

    assertThat(codeOf(hasty.join())).isEqualTo(Reply.Code.UNCERTAIN);
    assertThat(patient.join()).isEqualTo(Reply.of(2));
  }

  @Test
  void anIdleOriginReplacesItsEndedSessionWithNoError() {
    call(LONG_ENOUGH, "INCR", "n");
    log.apply(new Step.EndIdleSessions(Long.MAX_VALUE));

    assertThat(call(LONG_ENOUGH, "INCR", "n")).isEqualTo(Reply.of(2));
  }

  @Test
  void aWriteWhoseSessionEndsBeforeItsAnswerArrivesIsUncertain() {
    call(LONG_ENOUGH, "INCR", "n");
    AtomicInteger sendings = new AtomicInteger();
    fates =
        () -> {
          if (sendings.incrementAndGet() == 2) {
            log.apply(new Step.EndIdleSessions(Long.MAX_VALUE));
          }
          return sendings.get() == 1 ? Fate.ANSWER_LOST : Fate.DELIVERED;
        };

    assertThat(codeOf(call(LONG_ENOUGH, "INCR", "n"))).isEqualTo(Reply.Code.UNCERTAIN);
    assertThat(call(LONG_ENOUGH, "GET", "n")).isEqualTo(Reply.text("2"));
  }
}
