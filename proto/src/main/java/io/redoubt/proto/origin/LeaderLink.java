package io.redoubt.proto.origin;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way to whichever replica leads a group. It finds the leader by asking every replica, so a
 * frozen or misinformed one delays nothing. Origin thread only.
 */
final class LeaderLink {
  private final List<Link> replicas;
  private final boolean[] asking;
  private final Executor thread;
  private final Runnable onFound;
  private @Nullable Link leader;
  private volatile int lastFound = -1;
  private long term;
  private long lastHeardNanos = System.nanoTime();

  /** {@code onFound} runs when there is a new way; unanswered requests must then be sent again. */
  LeaderLink(List<Link> replicas, Executor thread, Runnable onFound) {
    this.replicas = List.copyOf(replicas);
    this.asking = new boolean[replicas.size()];
    this.thread = thread;
    this.onFound = onFound;
  }

  boolean isKnown() {
    return leader != null;
  }

  /** Any thread may call this. */
  int lastFound() {
    return lastFound;
  }

  long lastHeardNanos() {
    return lastHeardNanos;
  }

  /** Sends to the leader, which must be known. The answer comes later, on the origin's thread. */
  void send(Request request, Consumer<Answer> onAnswer) {
    requireNonNull(leader)
        .send(
            request,
            answer ->
                thread.execute(
                    () -> {
                      if (!(answer instanceof Answer.Problem)) {
                        lastHeardNanos = System.nanoTime();
                      }
                      onAnswer.accept(answer);
                    }));
  }

  void forget() {
    leader = null;
  }

  void search() {
    for (int i = 0; i < asking.length; i++) {
      if (!asking[i]) {
        int replica = i;
        asking[replica] = true;
        replicas
            .get(replica)
            .send(new Request.Locate(), answer -> thread.execute(() -> located(replica, answer)));
      }
    }
  }

  private void located(int replica, Answer answer) {
    asking[replica] = false;
    if (answer instanceof Answer.Leading leading && (leader == null || leading.term() > term)) {
      leader = replicas.get(replica);
      lastFound = replica;
      term = leading.term();
      onFound.run();
    }
  }
}
