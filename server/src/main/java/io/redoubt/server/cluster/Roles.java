package io.redoubt.server.cluster;

import io.redoubt.proto.v1.ClusterMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each node the one role that Redis Cluster's clients expect, though it may lead some groups
 * and follow others.
 *
 * <p>A group's owner is its leader. While it has none, a replica stands in and forwards, because
 * clients refuse a map with a gap. A node that owns groups is a master. Any other is the replica of
 * a master whose groups it all holds, or else a master without slots.
 */
public final class Roles {
  private final ClusterMap map;
  private final Set<String> up;
  private final List<String> owners = new ArrayList<>();
  private final Map<String, String> masterOfReplica = new HashMap<>();

  /** {@code leaders} gives null for a group that has no leader among the nodes that are up. */
  public Roles(ClusterMap map, Set<String> up, IntFunction<@Nullable String> leaders) {
    this.map = map;
    this.up = up;
    for (ClusterMap.Group group : map.getGroupsList()) {
      String leader = leaders.apply(owners.size());
      owners.add(
          leader != null
              ? leader
              : group.getReplicasList().stream()
                  .filter(up::contains)
                  .findFirst()
                  .orElse(group.getReplicas(0)));
    }
    for (ClusterMap.Member member : map.getMembersList()) {
      String id = member.getId();
      if (!owners.contains(id)) {
        owners.stream()
            .distinct()
            .filter(
                master -> groupsOf(master).allMatch(group -> group.getReplicasList().contains(id)))
            .min(
                Comparator.comparing(
                    master -> Collections.frequency(masterOfReplica.values(), master)))
            .ifPresent(master -> masterOfReplica.put(id, master));
      }
    }
  }

  public ClusterMap map() {
    return map;
  }

  public boolean isUp(String id) {
    return up.contains(id);
  }

  public String ownerOf(int group) {
    return owners.get(group);
  }

  /** The node itself, unless it is a replica. */
  public String masterOf(String id) {
    return masterOfReplica.getOrDefault(id, id);
  }

  public boolean isMaster(String id) {
    return !masterOfReplica.containsKey(id);
  }

  public List<ClusterMap.Member> masters() {
    return map.getMembersList().stream().filter(member -> isMaster(member.getId())).toList();
  }

  /** A master, and then its replicas. */
  public List<ClusterMap.Member> shardOf(String master) {
    return map.getMembersList().stream()
        .filter(member -> masterOf(member.getId()).equals(master))
        .sorted(Comparator.comparing(member -> !isMaster(member.getId())))
        .toList();
  }

  /** In ascending order; none for a replica. */
  public List<ClusterMap.SlotRange> slotsOf(String id) {
    return groupsOf(id)
        .flatMap(group -> group.getSlotsList().stream())
        .sorted(Comparator.comparing(ClusterMap.SlotRange::getFirst))
        .toList();
  }

  private Stream<ClusterMap.Group> groupsOf(String id) {
    return IntStream.range(0, owners.size())
        .filter(group -> ownerOf(group).equals(id))
        .mapToObj(map::getGroups);
  }
}
