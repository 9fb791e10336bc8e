package io.redoubt.server.admin;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.net.HostAndPort;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Topology;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.Help;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.key.DatabaseCommands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CLUSTER and ASKING. Outside cluster mode they refuse, as those of a standalone Redis do. */
public final class ClusterCommands {
  private static final Reply HELP =
      Help.of(
          "CLUSTER",
          """
          SLOTS | SHARDS | NODES
              Show which nodes serve which slots.
          INFO
              Sum up the state of the cluster, as this node sees it.
          MYID
              Give this node's id.
          KEYSLOT <key>
              Give the slot of a key.
          COUNTKEYSINSLOT <slot> | GETKEYSINSLOT <slot> <count>
              Count or name the keys that this node serves in a slot.
          """);

  private ClusterCommands() {}

  /** {@code topology} is null outside cluster mode. */
  public static List<Command> rows(@Nullable Topology topology) {

    List<Command> rows = new ArrayList<>(DatabaseCommands.SLOT_ROWS);
    Collections.addAll(
        rows,
        row("cluster|slots", 2, args -> views(topology).slots()),
        row("cluster|shards", 2, args -> views(topology).shards()),
        row("cluster|nodes", 2, args -> views(topology).nodes()),
        row("cluster|info", 2, args -> views(topology).info()),
        row("cluster|myid", 2, args -> views(topology).myId()),
        row("cluster|keyslot", 3, args -> Reply.of(Slots.of(args.get(2)))),
        row("cluster|help", 2, args -> HELP),
        // No node answers ASK, so there is nothing to remember.
        row("asking", 1, args -> Reply.OK));
    return topology != null ? rows : rows.stream().map(ClusterCommands::disabled).toList();
  }

  /** As Redis writes it, with no brackets round an IPv6 address. */
  public static String redirectAddress(ClusterMap.Member node) {
    HostAndPort address = HostAndPort.fromString(node.getRespAddress());
    return address.getHost() + ":" + address.getPort();
  }

  private static ClusterViews views(@Nullable Topology topology) {
    return new ClusterViews(requireNonNull(topology).roles(), topology.self());
  }

  private static Command disabled(Command command) {
    return row(
        command.name(),
        command.arity(),
        args -> new Reply.Refusal("ERR This instance has cluster support disabled"));
  }

  private static Command row(String name, int arity, Function<Args, Reply> answer) {
    Handler.OnNode handler = args -> completedFuture(answer.apply(args));
    return new Command(name, arity, Set.of(Flag.STALE), KeyRange.NONE, "cluster", handler, null);
  }
}
