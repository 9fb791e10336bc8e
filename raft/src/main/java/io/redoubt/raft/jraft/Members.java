package io.redoubt.raft.jraft;

import io.redoubt.raft.transport.Peer;
import io.redoubt.raft.transport.PeerReport;
import io.redoubt.raft.transport.Transport;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A group's members, as this node can see them.
 *
 * @param ids in order of preference as leader
 */
record Members(String self, List<String> ids, Transport transport) {
  String preferredLeader() {
    return ids.get(0);
  }

  List<String> others() {
    return ids.stream().filter(id -> !id.equals(self)).toList();
  }

  Peer peer(String id) {
    return transport.peer(id);
  }

  int unreachable() {
    return (int) others().stream().filter(id -> !peer(id).isUp()).count();
  }

  /** The most that any other member has said it has applied. */
  long foremostIndex(String group) {
    return reportedIndexes(group).max().orElse(0);
  }

  /** What each other member last said it has applied. */
  LongStream reportedIndexes(String group) {
    return others().stream()
        .flatMap(id -> Stream.ofNullable(peer(id).report()))
        .mapToLong(report -> report.appliedIndexes().getOrDefault(group, 0L));
  }

  boolean isMajorityUp() {
    return isMajority(Peer::isUp);
  }

  /** A node whose clock is off would expire keys early or late for everyone. */
  boolean majorityAgreesWithClock() {
    return isMajority(Members::agreesWithClock);
  }

  static boolean agreesWithClock(Peer peer) {
    PeerReport report = peer.report();
    return report != null && report.agreesWithLocalClock();
  }

  private boolean isMajority(Predicate<Peer> counts) {
    int missing = ids.size() / 2;
    for (int i = 0; i < ids.size() && missing > 0; i++) {
      if (!ids.get(i).equals(self) && counts.test(peer(ids.get(i)))) {
        missing--;
      }
    }
    return missing == 0;
  }
}
