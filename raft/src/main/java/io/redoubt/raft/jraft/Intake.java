package io.redoubt.raft.jraft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.google.protobuf.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a follower from taking entries faster than it applies them, since JRaft holds every entry
 * in memory until then.
 *
 * <p>Only committed entries count. JRaft's own limit counts all, and can stop a group for good: a
 * restarted leader commits nothing until a follower has its whole log, however long that is.
 */
final class Intake {
  private static final long MAX_BACKLOG_BYTES = 16 << 20;

  private static final long COMMIT_INTERVAL_NANOS = MILLISECONDS.toNanos(2);

  private final NodeImpl node;
  private final Deque<Received> unapplied = new ArrayDeque<>();
  private long unappliedBytes;
  private long lastCommitNanos = System.nanoTime() - COMMIT_INTERVAL_NANOS;

  private record Received(long lastIndex, int bytes) {}

  Intake(NodeImpl node) {
    this.node = node;
  }

  @Nullable Message handle(RpcRequests.AppendEntriesRequest request, RpcRequestClosure done) {
    if (request.getEntriesCount() > 0 && !admit(request)) {
      done.run(new Status(RaftError.EBUSY, "The follower has much to apply."));
      return null;
    }
    return node.handleAppendEntriesRequest(
        request.getEntriesCount() > 0 ? paced(request) : request, done);
  }

  /**
   * Waking the apply thread for each entry would delay the answer that the leader waits for. So in
   * a run of entries, news of commits is taken only every few milliseconds. JRaft ignores a lower
   * index.
   */
  private synchronized RpcRequests.AppendEntriesRequest paced(
      RpcRequests.AppendEntriesRequest request) {
    long now = System.nanoTime();
    if (now - lastCommitNanos < COMMIT_INTERVAL_NANOS) {
      return request.toBuilder().setCommittedIndex(0).build();
    }
    lastCommitNanos = now;
    return request;
  }

  private synchronized boolean admit(RpcRequests.AppendEntriesRequest request) {
    long applied = node.getLastAppliedLogIndex();
    while (!unapplied.isEmpty() && unapplied.getFirst().lastIndex() <= applied) {
      unappliedBytes -= unapplied.removeFirst().bytes();
    }
    // The leader sends these again, or others in their place.
    while (!unapplied.isEmpty() && unapplied.getLast().lastIndex() > request.getPrevLogIndex()) {
      unappliedBytes -= unapplied.removeLast().bytes();
    }
    if (unappliedBytes > MAX_BACKLOG_BYTES
        && unapplied.getFirst().lastIndex() <= request.getCommittedIndex()) {
      return false;
    }
    Received received =
        new Received(
            request.getPrevLogIndex() + request.getEntriesCount(), request.getData().size());
    unapplied.add(received);
    unappliedBytes += received.bytes();
    return true;
  }
}
