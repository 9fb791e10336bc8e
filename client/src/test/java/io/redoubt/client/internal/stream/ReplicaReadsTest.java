package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Link;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReplicaReadsTest {
  private final ScheduledExecutorService io = Executors.newSingleThreadScheduledExecutor();
  private final Set<String> frozen = ConcurrentHashMap.newKeySet();
  private final Set<String> dead = ConcurrentHashMap.newKeySet();
  private final ReplicaReads reads =
      new ReplicaReads(List.of(replica("leader"), replica("a"), replica("b")), io);

  @AfterEach
  void stop() {
    io.shutdownNow();
  }

  @Test
  void followersTakeTurns() {
    // The first may leave before all have said what they are.
    assertThat(Stream.generate(this::read).limit(9).skip(1))
        .containsOnly(Reply.text("a"), Reply.text("b"));
  }

  @Test
  void theLeaderAnswersWhenNoFollowerDoes() {
    read();
    frozen.add("a");
    dead.add("b");
    assertThat(Stream.generate(this::read).limit(4)).containsOnly(Reply.text("leader"));
  }

  @Test
  void aReadFailsAtItsDeadlineOrWhenTheClientCloses() {
    frozen.addAll(List.of("leader", "a", "b"));
    CompletableFuture<Reply> patient = start(DAYS.toNanos(1));
    assertThat(start(1).join()).isInstanceOf(Reply.Failure.class);
    assertThat(patient).isNotDone();
    io.execute(reads::close);
    assertThat(patient.join())
        .isEqualTo(new Reply.Failure(Reply.Code.CLUSTERDOWN, Dispatcher.CLOSED));
  }

  private Reply read() {
    return start(SECONDS.toNanos(30)).join();
  }

  private CompletableFuture<Reply> start(long timeoutNanos) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    reads.add(0, Args.ofText("GET", "k"), timeoutNanos, reply::complete);
    return reply;
  }

  private Link replica(String name) {
    return (request, onAnswer) -> {
      if (frozen.contains(name)) {
        return;
      }
      if (dead.contains(name)) {
        onAnswer.accept(Answer.Problem.LOST);
      } else if (request instanceof Request.Read) {
        onAnswer.accept(new Answer.Replies(List.of(Reply.text(name))));
      } else {
        onAnswer.accept(name.equals("leader") ? new Answer.Leading(1) : Answer.Problem.REFUSED);
      }
    };
  }
}
