package io.redoubt.server.cluster;

import static java.util.stream.Collectors.toSet;

import io.redoubt.proto.slot.SlotMap;
import io.redoubt.proto.v1.ClusterMap;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who leads each group and who is up, as far as this node knows. Any thread may call it.
 *
 * <p>Redirects by {@link #leaderElsewhere} cannot go round in a circle. A node is named only for a
 * term in which it led, and it names another only for a later term.
 */
public final class Topology {
  private final String self;
  private final Supplier<ClusterMap> map;
  private final SlotMap slots;
  private final IntFunction<@Nullable String> leaders;
  private final Predicate<String> peerIsUp;

  /** {@code leaders} gives a group's last known leader, which may have died since. */
  Topology(
      String self,
      Supplier<ClusterMap> map,
      IntFunction<@Nullable String> leaders,
      Predicate<String> peerIsUp) {
    this.self = self;
    this.map = map;
    this.slots = new SlotMap(map.get());
    this.leaders = leaders;
    this.peerIsUp = peerIsUp;
  }

  public String self() {
    return self;
  }

  public int groupOf(int slot) {
    return slots.groupOf(slot);
  }

  /** Whether this node has a replica of the group. */
  public boolean holds(int group) {
    return map.get().getGroups(group).getReplicasList().contains(self);
  }

  /** The group's leader, if it is another node that is up. */
  public ClusterMap.@Nullable Member leaderElsewhere(int group) {
    String leader = liveLeader(group);
    return leader == null || leader.equals(self)
        ? null
        : map.get().getMembersList().stream()
            .filter(member -> member.getId().equals(leader))
            .findAny()
            .orElse(null);
  }

  /** The present moment, in Redis Cluster's terms. */
  public Roles roles() {
    ClusterMap now = map.get();
    Set<String> up =
        now.getMembersList().stream()
            .map(ClusterMap.Member::getId)
            .filter(this::isUp)
            .collect(toSet());
    return new Roles(now, up, this::liveLeader);
  }

  private @Nullable String liveLeader(int group) {
    String leader = leaders.apply(group);
    return leader != null && isUp(leader) ? leader : null;
  }

  private boolean isUp(String id) {
    return id.equals(self) || peerIsUp.test(id);
  }
}
