package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An origin's reads. One batch is in flight at a time, which keeps each lane's reads in order even
 * when a batch has to be sent again. Origin thread only.
 */
final class ReadPath {
  private final LeaderLink leader;
  private final Backlog backlog;
  private @Nullable Sending inFlight;

  /** Compared by identity, to tell the present sending from one that was given up. */
  private static final class Sending {
    final List<Call> calls;

    Sending(List<Call> calls) {
      this.calls = calls;
    }
  }

  ReadPath(LeaderLink leader, Reply timedOut) {
    this.leader = leader;
    this.backlog = new Backlog(timedOut);
  }

  void add(Call call) {
    backlog.add(call);
  }

  boolean isIdle() {
    return inFlight == null && backlog.isEmpty();
  }

  void send() {
    if (inFlight != null || backlog.isEmpty() || !leader.isKnown()) {
      return;
    }
    Sending sending = new Sending(backlog.takeBatch());
    if (!sending.calls.isEmpty()) {
      inFlight = sending;
      leader.send(
          new Request.Read(Backlog.pack(sending.calls)), answer -> answered(sending, answer));
    }
  }

  private void answered(Sending sending, Answer answer) {
    if (!sending.equals(inFlight)) {
      return;
    }
    inFlight = null;
    List<Call> calls = sending.calls;
    if (answer instanceof Answer.Replies answered) {
      List<Reply> replies = answered.replies();
      backlog.putBack(calls.subList(replies.size(), calls.size()));
      for (int i = 0; i < replies.size(); i++) {
        calls.get(i).finish(replies.get(i));
      }
      send();
    } else {
      backlog.putBack(calls);
      leader.forget();
    }
  }

  /** Gives up on the batch in flight. Reads are always safe to repeat. */
  void recall() {
    if (inFlight != null) {
      backlog.putBack(inFlight.calls);
      inFlight = null;
    }
  }

  void expire(long nowNanos) {
    if (inFlight != null && inFlight.calls.stream().anyMatch(call -> call.isExpired(nowNanos))) {
      recall();
      leader.forget();
    }
    backlog.expire(nowNanos);
  }

  void failAll(Reply failure) {
    recall();
    backlog.failAll(failure);
  }
}
