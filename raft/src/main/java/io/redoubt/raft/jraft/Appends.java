package io.redoubt.raft.jraft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A leader's entries on their way to its followers. Those who are furthest ahead, and enough for a
 * majority, get each entry at once. The rest get several in one message a few milliseconds later,
 * which saves them and the leader most of their system calls.
 *
 * <p>To Raft this is only a slower network. If a prompt follower stalls, a later one overtakes it
 * and takes its place. Any thread may call this class.
 */
final class Appends {
  static final long DELAY_MILLIS = 5;

  /** Beyond this size, a message costs little more than its bytes. */
  private static final int MAX_HELD_BYTES = 256 << 10;

  private final Map<String, Follower> followers = new LinkedHashMap<>();
  private final int promptFollowers;
  private final Network network;
  private final Consumer<Runnable> afterDelay;
  private long term;

  /** Sends without blocking, and never answers on the caller's thread. */
  interface Network {
    void send(String peer, Message request, long timeoutMillis, Outcome outcome);
  }

  /** Hears of a response, or else of a failure. */
  interface Outcome {
    void accept(@Nullable Message response, @Nullable Throwable failure);
  }

  private static final class Follower {
    final String id;
    final int rank;
    long confirmedIndex;
    AppendEntriesRequest.@Nullable Builder held;
    List<Outcome> outcomes = new ArrayList<>();
    long timeoutMillis;
    boolean timerSet;

    Follower(String id, int rank) {
      this.id = id;
      this.rank = rank;
    }

    boolean isAheadOf(Follower other) {
      return confirmedIndex == other.confirmedIndex
          ? rank < other.rank
          : confirmedIndex > other.confirmedIndex;
    }
  }

  /** {@code voters} are the other members, in the order in which they would stand for election. */
  Appends(List<String> voters, Network network, Consumer<Runnable> afterDelay) {
    voters.forEach(id -> followers.put(id, new Follower(id, followers.size())));
    this.promptFollowers = (voters.size() + 1) / 2;
    this.network = network;
    this.afterDelay = afterDelay;
  }

  synchronized void send(
      String peer, AppendEntriesRequest request, long timeoutMillis, Outcome outcome) {
    if (request.getTerm() != term) {
      term = request.getTerm();
      followers.values().forEach(each -> each.confirmedIndex = 0);
    }
    Follower follower = requireNonNull(followers.get(peer));
    if (follower.held != null && !continues(follower.held, request)) {
      flush(follower);
    }
    if (follower.held == null && !mayHold(follower, request, 0)) {
      transmit(follower, request, timeoutMillis, List.of(outcome));
      return;
    }
    AppendEntriesRequest.Builder held = hold(follower, request);
    follower.outcomes.add(outcome);
    follower.timeoutMillis = timeoutMillis;
    if (!mayHold(follower, request, held.getData().size())) {
      flush(follower);
    } else if (!follower.timerSet) {
      follower.timerSet = true;
      afterDelay.accept(() -> timeIsUp(follower));
    }
  }

  private static boolean continues(AppendEntriesRequest.Builder held, AppendEntriesRequest next) {
    return next.getEntriesCount() > 0
        && next.getTerm() == held.getTerm()
        && next.getPrevLogIndex() == held.getPrevLogIndex() + held.getEntriesCount();
  }

  private boolean mayHold(Follower follower, AppendEntriesRequest request, int heldBytes) {
    return request.getEntriesCount() > 0
        && Math.max(heldBytes, request.getData().size()) < MAX_HELD_BYTES
        && !isPrompt(follower);
  }

  private static AppendEntriesRequest.Builder hold(
      Follower follower, AppendEntriesRequest request) {
    // JRaft may reuse the request's buffer.
    ByteString data = UnsafeByteOperations.unsafeWrap(request.getData().toByteArray());
    AppendEntriesRequest.Builder held = follower.held;
    if (held == null) {
      follower.held = request.toBuilder().setData(data);
      return follower.held;
    }
    return held.addAllEntries(request.getEntriesList())
        .setData(held.getData().concat(data))
        .setCommittedIndex(request.getCommittedIndex());
  }

  private boolean isPrompt(Follower follower) {
    int ahead = 0;
    for (Follower other : followers.values()) {
      ahead += other.isAheadOf(follower) ? 1 : 0;
    }
    return ahead < promptFollowers;
  }

  private synchronized void timeIsUp(Follower follower) {
    follower.timerSet = false;
    flush(follower);
  }

  private void flush(Follower follower) {
    AppendEntriesRequest.Builder held = follower.held;
    if (held != null) {
      List<Outcome> outcomes = follower.outcomes;
      follower.held = null;
      follower.outcomes = new ArrayList<>();
      transmit(follower, held.build(), follower.timeoutMillis, outcomes);
    }
  }

  /** The response to joined requests is true of each of them. */
  private void transmit(
      Follower follower, AppendEntriesRequest request, long timeoutMillis, List<Outcome> outcomes) {
    long sentIn = request.getTerm();
    long lastIndex = request.getPrevLogIndex() + request.getEntriesCount();
    network.send(
        follower.id,
        request,
        timeoutMillis,
        (response, failure) -> {
          boolean stored = response instanceof AppendEntriesResponse append && append.getSuccess();
          answered(follower, sentIn, stored ? lastIndex : 0);
          outcomes.forEach(outcome -> outcome.accept(response, failure));
        });
  }

  private synchronized void answered(Follower follower, long sentIn, long confirmedIndex) {
    if (sentIn == term) {
      follower.confirmedIndex = confirmedIndex;
      for (Follower each : followers.values()) {
        if (each.held != null && isPrompt(each)) {
          flush(each);
        }
      }
    }
  }
}
