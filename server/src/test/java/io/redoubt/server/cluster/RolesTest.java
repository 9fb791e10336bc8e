package io.redoubt.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.v1.ClusterMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RolesTest {
  private static final Set<String> ALL = Set.of("a", "b", "c", "d");
  private static final ClusterMap MAP =
      ClusterMap.newBuilder()
          .addAllMembers(
              ALL.stream()
                  .sorted()
                  .map(id -> ClusterMap.Member.newBuilder().setId(id).build())
                  .toList())
          .addGroups(group(0, 99, "a", "b", "c"))
          .addGroups(group(100, 16383, "b", "c", "d"))
          .build();

  @Test
  void aNodeThatLeadsNothingFollowsAMasterWhoseGroupsItHolds() {
    Roles roles = new Roles(MAP, ALL, List.of("a", "b")::get);
    assertThat(Stream.of("a", "b", "c", "d").map(roles::masterOf))
        .containsExactly("a", "b", "a", "b");
  }

  @Test
  void ifThereIsNoSuchMasterItIsOneWithoutSlots() {
    Roles roles = new Roles(MAP, ALL, group -> "b");
    assertThat(Stream.of("a", "b", "c", "d").map(roles::masterOf))
        .containsExactly("a", "b", "b", "d");
    assertThat(roles.slotsOf("a")).isEmpty();
    assertThat(roles.slotsOf("b"))
        .extracting(ClusterMap.SlotRange::getFirst)
        .containsExactly(0, 100);
  }

  @Test
  void aReplicaThatIsUpStandsInForAMissingLeader() {
    Roles roles = new Roles(MAP, Set.of("c", "d"), group -> null);
    assertThat(List.of(roles.ownerOf(0), roles.ownerOf(1))).containsOnly("c");
  }

  private static ClusterMap.Group group(int first, int last, String... replicas) {
    return ClusterMap.Group.newBuilder()
        .addAllReplicas(List.of(replicas))
        .addSlots(ClusterMap.SlotRange.newBuilder().setFirst(first).setLast(last))
        .build();
  }
}
