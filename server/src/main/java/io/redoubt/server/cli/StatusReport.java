package io.redoubt.server.cli;

import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.GetNodeStatusResponse.Replica;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code redoubt status} prints. */
final class StatusReport {
  private static final String META = "meta";
  private static final String NONE = "-";

  private final ClusterMap map;
  private final Map<String, GetNodeStatusResponse> answers;

  private record Group(String name, String slots, List<String> members) {}

  private record Leader(String member, Replica replica) {}

  /** Takes the members that have no entry in {@code answers} to be down. */
  StatusReport(ClusterMap map, Map<String, GetNodeStatusResponse> answers) {
    this.map = map;
    this.answers = answers;
  }

  List<String> groupsWithoutLeader() {
    return groups().stream().filter(group -> leader(group).isEmpty()).map(Group::name).toList();
  }

  @Override
  public String toString() {
    return "Cluster %s%n%n%s%n%s"
        .formatted(OneLine.of(map.getClusterId()), nodeTable(), groupTable());
  }

  private Table nodeTable() {
    Table table = new Table("NODE", "STATE", "REDIS", "GRPC", "PID", "VERSION");
    for (ClusterMap.Member member : map.getMembersList()) {
      GetNodeStatusResponse answer = answers.get(member.getId());
      table.add(
          member.getId(),
          answer == null ? "down" : "up",
          member.getRespAddress(),
          member.getGrpcAddress(),
          answer == null ? NONE : answer.getPid(),
          answer == null ? NONE : answer.getVersion());
    }
    return table;
  }

  private Table groupTable() {
    Table table = new Table("GROUP", "SLOTS", "LEADER", "TERM", "KEYS", "APPLIED");
    for (Group group : groups()) {
      Leader leader = leader(group).orElse(null);
      String applied =
          group.members().stream()
              .map(member -> member + "=" + appliedIndex(member, group))
              .collect(Collectors.joining(" "));
      table.add(
          group.name(),
          group.slots(),
          leader == null ? "none" : leader.member(),
          leader == null ? NONE : leader.replica().getTerm(),
          leader == null || group.name().equals(META) ? NONE : leader.replica().getKeys(),
          applied);
    }
    return table;
  }

  private List<Group> groups() {
    List<Group> groups = new ArrayList<>();
    for (ClusterMap.Group group : map.getGroupsList()) {
      String slots =
          group.getSlotsList().stream()
              .map(range -> range.getFirst() + "-" + range.getLast())
              .collect(Collectors.joining(","));
      groups.add(new Group("g" + groups.size(), slots, group.getReplicasList()));
    }
    // The map does not say where the meta group lives; its replicas do.
    List<String> metaMembers =
        map.getMembersList().stream()
            .map(ClusterMap.Member::getId)
            .filter(member -> replica(member, META).isPresent())
            .toList();
    groups.add(new Group(META, NONE, metaMembers));
    return groups;
  }

  /** A deposed leader may not know it yet, so the highest term counts. */
  private Optional<Leader> leader(Group group) {
    return group.members().stream()
        .flatMap(member -> replica(member, group.name()).map(it -> new Leader(member, it)).stream())
        .filter(leader -> leader.replica().getServing())
        .max(Comparator.comparingLong(leader -> leader.replica().getTerm()));
  }

  private String appliedIndex(String member, Group group) {
    return replica(member, group.name()).map(it -> Long.toString(it.getAppliedIndex())).orElse("?");
  }

  private Optional<Replica> replica(String member, String group) {
    return Stream.ofNullable(answers.get(member))
        .flatMap(answer -> answer.getReplicasList().stream())
        .filter(replica -> replica.getGroup().equals(group))
        .findAny();
  }
}
