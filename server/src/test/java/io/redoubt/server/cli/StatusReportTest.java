package io.redoubt.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.GetNodeStatusResponse.Replica;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StatusReportTest {
  private static final ClusterMap MAP =
      ClusterMap.newBuilder()
          .setClusterId("c")
          .addMembers(member("a"))
          .addMembers(member("b"))
          .addMembers(member("c"))
          .addGroups(
              ClusterMap.Group.newBuilder()
                  .addAllReplicas(List.of("a", "b", "c"))
                  .addSlots(ClusterMap.SlotRange.newBuilder().setLast(16383)))
          .build();

  @Test
  void showsDownNodesAndBelievesTheNewerLeader() {
    StatusReport report = new StatusReport(MAP, Map.of("a", leading(1, 10), "b", leading(2, 20)));
    assertThat(report.toString())
        .isEqualToNormalizingNewlines(
            """
        Cluster c

        NODE  STATE  REDIS  GRPC  PID  VERSION
        a     up     a:1    a:2   7    v
        b     up     b:1    b:2   7    v
        c     down   c:1    c:2   -    -

        GROUP  SLOTS    LEADER  TERM  KEYS  APPLIED
        g0     0-16383  b       2     5     a=10 b=20 c=?
        meta   -        none    -     -
        """);
    assertThat(report.groupsWithoutLeader()).containsExactly("meta");
  }

  private static ClusterMap.Member.Builder member(String id) {
    return ClusterMap.Member.newBuilder()
        .setId(id)
        .setRespAddress(id + ":1")
        .setGrpcAddress(id + ":2");
  }

  private static GetNodeStatusResponse leading(long term, long applied) {
    return GetNodeStatusResponse.newBuilder()
        .setPid(7)
        .setVersion("v")
        .addReplicas(
            Replica.newBuilder()
                .setGroup("g0")
                .setServing(true)
                .setTerm(term)
                .setAppliedIndex(applied)
                .setKeys(5))
        .build();
  }
}
