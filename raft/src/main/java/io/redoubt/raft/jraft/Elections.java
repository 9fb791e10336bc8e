package io.redoubt.raft.jraft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.google.protobuf.Message;
import io.redoubt.raft.Threads;
import io.redoubt.raft.log.GroupLog;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Starts an election without waiting for a timeout when the leader is known to be gone.
 *
 * <p>This is safe because our lease does not depend on election rules. A needless election only
 * costs a pause.
 */
final class Elections {
  /** Followers stand one after another, so that they do not split the vote. */
  private static final long STAGGER_MILLIS = 150;

  private final NodeImpl node;
  private final GroupLog log;
  private final Members members;
  private final ScheduledExecutorService timer;
  private final AtomicLong lastMournedTerm = new AtomicLong();

  Elections(NodeImpl node, GroupLog log, Members members, ScheduledExecutorService timer) {
    this.node = node;
    this.log = log;
    this.members = members;
    this.timer = timer;
  }

  /** In a new group, the preferred leader stands as soon as it can win. */
  void peerUp() {
    if (members.preferredLeader().equals(members.self())) {
      standIfStillIn(0);
    }
  }

  void peerRefused(String peer) {
    long term = log.vote().term();
    if (peer.equals(PeerIds.nodeOf(node.getLeaderId()))
        && lastMournedTerm.getAndSet(term) != term) {
      long ahead =
          members.ids().stream()
              .takeWhile(id -> !id.equals(members.self()))
              .filter(id -> members.peer(id).isUp())
              .count();
      Threads.after(ahead * STAGGER_MILLIS, timer, () -> standIfStillIn(term));
    }
  }

  Message handleVote(RpcRequests.RequestVoteRequest request) {
    if (request.getPreVote()) {
      return node.handlePreVoteRequest(request);
    }
    Message response = node.handleRequestVoteRequest(request);
    // The candidate's log is behind ours, and with a member down it may have no other vote to get.
    if (log.vote().equals(new GroupLog.Vote(request.getTerm(), ""))
        && !members.others().stream().allMatch(id -> members.peer(id).isUp())) {
      Threads.after(0, timer, () -> standIfStillIn(request.getTerm()));
    }
    return response;
  }

  /** JRaft has no call for this, so we send the node what a leader sends to hand over. */
  private void standIfStillIn(long term) {
    if (log.vote().term() == term && members.isMajorityUp()) {
      String self = node.getServerId().toString();
      RpcRequests.TimeoutNowRequest request =
          RpcRequests.TimeoutNowRequest.newBuilder()
              .setGroupId(node.getGroupId())
              .setServerId(self)
              .setPeerId(self)
              .setTerm(term)
              .build();
      JRaftRuntime.WORKERS.execute(
          () -> node.handleTimeoutNowRequest(request, Responder.closure(response -> {})));
    }
  }
}
