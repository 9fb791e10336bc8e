package io.redoubt.it.lock;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Cut;
import io.redoubt.it.harness.FaultPlan;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Relay;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/**
 * Harms a cluster of one group and its lock clients. Every fault finds one lock changing hands, and
 * the other with a holder that has read its counter and not yet written it.
 */
final class LockNemesis {
  static final String BUSY = "busy";
  static final String HELD = "held";

  enum Fault {
    KILL_LEADER,
    KILL_ALL,
    FREEZE_LEADER,
    FREEZE_MAJORITY,
    /** The holder is on the leader's side of the cut, and the other clients reach both sides. */
    PART_LEADER_AND_HOLDER,
    PART_HOLDER,
    FREEZE_HOLDER
  }

  private final Cluster cluster;
  private final Contest contest;
  private final Random random;

  LockNemesis(Cluster cluster, Contest contest, long seed) {
    this.cluster = cluster;
    this.contest = contest;
    this.random = new Random(seed);
  }

  /**
   * Goes on until the time is up and each fault has struck. After each, every client must write.
   */
  List<Fault> run(Duration duration) {
    contest.awaitProgress(BUSY);
    return FaultPlan.deal(
        Fault.values(),
        duration,
        random,
        fault -> {
          ClientProcess holder = contest.clients().get(random.nextInt(contest.clients().size()));
          holder.linger(HELD);
          ClusterNode leader = cluster.leaderOf(0);
          System.out.printf(
              "%.0f ms: %s, around %s and %s%n", System.nanoTime() / 1e6, fault, leader, holder);
          strike(fault, leader, holder);
          holder.resume(HELD);
          cluster.awaitReady();
          contest.awaitProgress(BUSY);
          contest.awaitProgress(HELD);
        });
  }

  private void strike(Fault fault, ClusterNode leader, ClientProcess holder) {
    List<ClusterNode> followers = cluster.nodesOtherThan(leader);
    Cut how = FaultPlan.anyCut(random);
    switch (fault) {
      case KILL_LEADER -> {
        leader.kill();
        contest.awaitProgress(BUSY);
        leader.start();
      }
      case KILL_ALL -> {
        cluster.nodes().parallelStream().forEach(ClusterNode::kill);
        cluster.nodes().forEach(ClusterNode::start);
        contest.awaitProgress(BUSY);
      }
      case FREEZE_LEADER -> {
        leader.freeze();
        contest.awaitProgress(BUSY);
        leader.thaw();
      }
      case FREEZE_MAJORITY -> {
        followers.forEach(ClusterNode::freeze);
        Poll.sleep(Contender.LEASE.plusMillis(random.nextInt(-500, 500)));
        followers.forEach(ClusterNode::thaw);
      }
      case PART_LEADER_AND_HOLDER -> {
        followers.forEach(node -> holder.route().to(node).cut(how));
        cluster.network().isolate(leader, how);
        contest.awaitProgressWithout(holder, HELD);
        cluster.network().heal();
        holder.route().each(Relay::heal);
      }
      case PART_HOLDER -> {
        holder.route().each(link -> link.cut(how));
        contest.awaitProgressWithout(holder, HELD);
        holder.route().each(Relay::heal);
      }
      case FREEZE_HOLDER -> {
        holder.process().freeze();
        contest.awaitProgressWithout(holder, HELD);
        holder.process().thaw();
      }
    }
  }
}
