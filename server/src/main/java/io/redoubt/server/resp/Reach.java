package io.redoubt.server.resp;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.wire.Args;
import io.redoubt.server.admin.ClusterCommands;
import io.redoubt.server.cluster.Roles;
import io.redoubt.server.cluster.Topology;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Which keys a connection may use on this node. Outside cluster mode, that is all of them. */
final class Reach {
  private final @Nullable Topology topology;

  /** {@code topology} is null outside cluster mode. */
  Reach(@Nullable Topology topology) {
    this.topology = topology;
  }

  /** Refuses with MOVED if another node is known to lead. While none is, this one forwards. */
  void check(Command command, Args args, boolean fromReplica) {
    if (topology == null) {
      return;
    }
    int key = command.keys().firstIn(args);
    if (key == 0) {
      return;
    }
    int slot = Slots.of(args.get(key));
    int group = topology.groupOf(slot);
    ClusterMap.Member leader =
        fromReplica && topology.holds(group) ? null : topology.leaderElsewhere(group);
    if (leader != null) {
      throw new CommandException("MOVED " + slot + " " + ClusterCommands.redirectAddress(leader));
    }
  }

  /**
   * The groups whose keys this node lists. A client that reads from replicas may ask one in its
   * master's place, so then it lists what the master would.
   */
  IntPredicate listedGroups(boolean fromReplica) {
    if (topology == null) {
      return group -> true;
    }
    Roles roles = topology.roles();
    String owner = fromReplica ? roles.masterOf(topology.self()) : topology.self();
    return group -> roles.ownerOf(group).equals(owner);
  }
}
