package io.redoubt.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Cut;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import org.junit.jupiter.api.Test;

/** Also shows that the harness's cuts are real, on which the fault tests rely. */
class PartitionIT {
  @Test
  void aLeaderThatIsCutOffServesNoOldValueAndCatchesUpLater() {
    try (Cluster cluster =
        Cluster.builder().groups(1).options("--request-timeout", "500ms").partitionable().start()) {
      for (Cut how : Cut.values()) {
        ClusterNode leader = cluster.leaderOf(0);
        ClusterNode other = cluster.nodesOtherThan(leader).get(0);
        cluster.network().isolate(leader, how);
        Poll.until("a write", () -> other.call("SET", "cut", how.name()).equals(Resp.OK));
        assertThat(leader.call("GET", "cut").text()).startsWith("CLUSTERDOWN");

        cluster.network().heal();
        Poll.until("a read", () -> leader.call("GET", "cut").equals(Resp.bulk(how.name())));
      }
    }
  }
}
