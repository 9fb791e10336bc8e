package io.redoubt.it.consistency;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Cut;
import io.redoubt.it.harness.FaultPlan;
import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Harms a cluster under load, one fault after another. The seed fixes their order and lengths. */
final class Nemesis {
  /** Short, so that an outage of a few seconds makes requests fail. */
  static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);

  private static final int OPERATIONS_BETWEEN_FAULTS = 1500;
  private static final int PROBES = 12;

  enum Fault {
    KILL_LEADER,
    KILL_ALL,
    KILL_WHILE_CATCHING_UP,
    FREEZE_LEADER,
    FREEZE_MAJORITY,
    PART_LEADER_FROM_ALL,
    PART_LEADER_FROM_ONE
  }

  private final Cluster cluster;
  private final Workload workload;
  private final Random random;
  private int installs;

  Nemesis(Cluster cluster, Workload workload, long seed) {
    this.cluster = cluster;
    this.workload = workload;
    this.random = new Random(seed);
  }

  /** Goes on until the time is up and each fault has struck. Leaves every node running. */
  List<Fault> run(Duration duration) {
    workload.awaitProgress(OPERATIONS_BETWEEN_FAULTS);
    return FaultPlan.deal(
        Fault.values(),
        duration,
        random,
        fault -> {
          ClusterNode leader = cluster.leaderOf(random.nextInt(cluster.groups()));
          System.out.printf("%.0f ms: %s, around %s%n", System.nanoTime() / 1e6, fault, leader);
          strike(fault, leader);
          cluster.awaitReady();
          workload.awaitProgress(OPERATIONS_BETWEEN_FAULTS);
        });
  }

  /** How often a node came back that only a snapshot could bring up to date. */
  int installs() {
    return installs;
  }

  private void strike(Fault fault, ClusterNode leader) {
    switch (fault) {
      case KILL_LEADER -> restart(leader);
      case KILL_ALL -> {
        cluster.nodes().parallelStream().forEach(ClusterNode::kill);
        cluster.nodes().forEach(ClusterNode::start);
      }
      case KILL_WHILE_CATCHING_UP -> {
        restart(leader);
        Poll.value(leader + " to answer", leader::status);
        pause(0, 400);
        leader.kill();
        leader.start();
      }
      case FREEZE_LEADER -> depose(leader);
      case FREEZE_MAJORITY -> isolate(cluster.node(random.nextInt(cluster.nodes().size())));
      case PART_LEADER_FROM_ALL -> part(leader, cluster.nodesOtherThan(leader));
      case PART_LEADER_FROM_ONE -> {
        List<ClusterNode> others = cluster.nodesOtherThan(leader);
        part(leader, List.of(others.get(random.nextInt(others.size()))));
      }
    }
  }

  /** Clients still reach the leader, and read from it after the others have moved on. */
  private void part(ClusterNode leader, List<ClusterNode> others) {
    Cut how = FaultPlan.anyCut(random);
    others.forEach(other -> cluster.network().cut(leader, other, how));
    workload.awaitProgress(OPERATIONS_BETWEEN_FAULTS);
    workload.probe(connectProbes(leader));
    pause(200, 1500);
    cluster.network().heal();
  }

  /** The others write on until one group has cut its log past all that the node can hold. */
  private void restart(ClusterNode node) {
    node.kill();
    int group = random.nextInt(cluster.groups());
    workload.awaitProgress(OPERATIONS_BETWEEN_FAULTS);
    Replicas.awaitLogCut(cluster, group, () -> {});
    node.start();
    installs++;
  }

  /** Reads wait in the leader's sockets, so that it meets them before it hears of its successor. */
  private void depose(ClusterNode leader) {
    List<SocketClient> probes = connectProbes(leader);
    pause(50, 100);
    leader.freeze();
    workload.awaitProgress(OPERATIONS_BETWEEN_FAULTS);
    workload.probe(probes);
    pause(50, 100);
    leader.thaw();
  }

  /** Freezes the others until the probes, sent after any lease has ended, have timed out. */
  private void isolate(ClusterNode survivor) {
    List<ClusterNode> majority = cluster.nodesOtherThan(survivor);
    majority.forEach(ClusterNode::freeze);
    pause(200, 600);
    workload.probe(connectProbes(survivor));
    Poll.sleep(REQUEST_TIMEOUT);
    pause(400, 800);
    majority.forEach(ClusterNode::thaw);
  }

  private static List<SocketClient> connectProbes(ClusterNode node) {
    return Stream.generate(() -> new SocketClient(node.port())).limit(PROBES).toList();
  }

  private void pause(int minMillis, int maxMillis) {
    Poll.sleep(Duration.ofMillis(random.nextInt(minMillis, maxMillis)));
  }
}
