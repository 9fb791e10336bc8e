package io.redoubt.raft.jraft;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.alipay.sofa.jraft.Node;
import io.redoubt.raft.transport.Peer;
import io.redoubt.raft.transport.PeerReport;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves leadership to the group's preferred member once that is healthy, which keeps leaders spread
 * over the nodes, and away from a node whose clock is off. The timer's thread checks, and one other
 * resigns.
 */
final class Handovers {
  private static final Logger LOG = LoggerFactory.getLogger(Handovers.class);

  /** A node that keeps crashing should not be given leaders each time it starts. */
  private static final long SETTLE_MILLIS = 2000;

  /** An attempt that fails stalls the group for an election timeout. */
  private static final long RETRY_NANOS = SECONDS.toNanos(5);

  private static final long FRESH_NANOS = SECONDS.toNanos(1);

  private final Node node;
  private final Members members;

  /** Each is tried once, since one that hands the group back is stopping too. */
  private final Set<String> triedSuccessors = new HashSet<>();

  private long appliedAtLastCheck = Long.MAX_VALUE;
  private boolean ledAtLastCheck;
  private long nextAttemptNanos = System.nanoTime();

  Handovers(Node node, Members members) {
    this.node = node;
    this.members = members;
  }

  /** Call this less often than peers report. */
  void check(long appliedIndex) {
    long caughtUpIndex = appliedAtLastCheck;
    appliedAtLastCheck = appliedIndex;
    // A node that has just handed over because it is stopping may not have said so yet.
    boolean settled = ledAtLastCheck;
    ledAtLastCheck = node.isLeader();
    if (!settled || !ledAtLastCheck || System.nanoTime() - nextAttemptNanos < 0) {
      return;
    }
    boolean clockIsOff = !members.majorityAgreesWithClock();
    for (String id : members.others()) {
      Peer peer = members.peer(id);
      boolean wanted =
          clockIsOff || (id.equals(members.preferredLeader()) && Members.agreesWithClock(peer));
      if (wanted && isHealthy(peer, caughtUpIndex)) {
        if (clockIsOff) {
          LOG.warn(
              "This node's clock is over {} ms from most of group {}, so it cannot lead",
              PeerReport.MAX_CLOCK_OFFSET_MILLIS,
              node.getGroupId());
        }
        nextAttemptNanos = System.nanoTime() + RETRY_NANOS;
        node.transferLeadershipTo(PeerIds.of(id));
        return;
      }
    }
  }

  /**
   * For a node that is about to stop. Call it until it returns true, which means that it is done.
   */
  boolean resign(long appliedIndex) {
    List<String> successors =
        members.others().stream().filter(id -> canTakeOver(members.peer(id))).toList();
    if (!members.isMajorityUp() || successors.isEmpty()) {
      return true;
    }
    if (!node.isLeader()) {
      return members.others().contains(PeerIds.nodeOf(node.getLeaderId()));
    }
    if (triedSuccessors.containsAll(successors)) {
      return true;
    }
    // Reports are up to a second old, so the furthest is the best guess. JRaft lets it catch up.
    successors.stream()
        .filter(id -> !triedSuccessors.contains(id) && isAnswering(members.peer(id)))
        .max(
            Comparator.comparingLong(id -> Math.min(appliedIndex, reportedIndex(members.peer(id)))))
        .ifPresent(this::handTo);
    return false;
  }

  private void handTo(String id) {
    if (node.transferLeadershipTo(PeerIds.of(id)).isOk()) {
      triedSuccessors.add(id);
    }
  }

  /** A peer that is itself leaving reports no indexes. */
  private boolean canTakeOver(Peer peer) {
    return peer.isUp() && Members.agreesWithClock(peer) && reportedIndex(peer) >= 0;
  }

  private long reportedIndex(Peer peer) {
    PeerReport report = peer.report();
    return report == null ? -1 : report.appliedIndexes().getOrDefault(node.getGroupId(), -1L);
  }

  private boolean isHealthy(Peer peer, long caughtUpIndex) {
    return isAnswering(peer)
        && peer.upMillis() >= SETTLE_MILLIS
        && reportedIndex(peer) >= caughtUpIndex;
  }

  private static boolean isAnswering(Peer peer) {
    PeerReport report = peer.report();
    return peer.isUp() && report != null && System.nanoTime() - report.atNanos() < FRESH_NANOS;
  }
}
