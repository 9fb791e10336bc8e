package io.redoubt.it.consistency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.proto.v1.GetNodeStatusResponse.Replica;
import java.util.List;

/** Looks at the replicas of a cluster in which every node holds every group. */
final class Replicas {
  /** So small that snapshots and log truncation never stop under load. */
  static final String[] CONSTANT_SNAPSHOTS = {"--snapshot-log-size", "32kb"};

  /** More entries than a log holds beyond those that its leader has applied. */
  private static final int MAX_UNAPPLIED = 20;

  private Replicas() {}

  static Replica of(ClusterNode node, int group) {
    return Poll.value(node + " to report", () -> node.replica("g" + group));
  }

  /**
   * Repeats {@code write} until no node that is up holds the entries written so far. A node that is
   * down can then catch up only from a snapshot.
   */
  static void awaitLogCut(Cluster cluster, int group, Runnable write) {
    long mark = of(cluster.leaderOf(group), group).getAppliedIndex() + MAX_UNAPPLIED;
    Poll.until(
        "the log of g" + group + " to be cut",
        () -> {
          write.run();
          return cluster.nodes().stream()
              .filter(ClusterNode::isUp)
              .allMatch(node -> of(node, group).getFirstLogIndex() > mark);
        });
  }

  /** Followers apply a moment after their leader, so this waits. */
  static void assertEqualDigests(Cluster cluster) {
    await()
        .atMost(Poll.PATIENCE)
        .untilAsserted(
            () -> {
              List<String> digests =
                  cluster.nodes().stream().map(n -> n.call("DEBUG", "DIGEST").asText()).toList();
              assertThat(digests).containsOnly(digests.get(0)).doesNotContain("0".repeat(40));
            });
  }
}
