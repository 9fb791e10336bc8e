package io.redoubt.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.ClusterMap.Member;
import io.redoubt.proto.v1.ClusterMap.SlotRange;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Roles;
import io.redoubt.server.command.Fields;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The replies in which Redis Cluster describes itself. */
final class ClusterViews {
  private static final int ID_DIGITS = 40;

  private final Roles roles;
  private final String self;

  ClusterViews(Roles roles, String self) {
    this.roles = roles;
    this.self = self;
  }

  Reply myId() {
    return Reply.text(idOf(self));
  }

  /** As in Redis, a replica that is down is left out. */
  Reply slots() {
    SortedMap<Integer, Reply> ranges = new TreeMap<>();
    for (Member master : roles.masters()) {
      List<Reply> nodes =
          roles.shardOf(master.getId()).stream()
              .filter(node -> node.equals(master) || roles.isUp(node.getId()))
              .map(this::endpoint)
              .toList();
      for (SlotRange range : roles.slotsOf(master.getId())) {
        ranges.put(
            range.getFirst(), Reply.array(Stream.concat(ends(range), nodes.stream()).toList()));
      }
    }
    return Reply.array(List.copyOf(ranges.values()));
  }

  Reply shards() {
    return Reply.array(roles.masters().stream().map(Member::getId).map(this::shard).toList());
  }

  Reply nodes() {
    return verbatim(roles.map().getMembersList().stream().map(this::line).collect(joining()));
  }

  Reply info() {
    List<String> owners =
        roles.masters().stream()
            .map(Member::getId)
            .filter(id -> !roles.slotsOf(id).isEmpty())
            .toList();
    int failed =
        roles.map().getGroupsList().stream()
            .filter(group -> !hasMajority(group))
            .flatMap(group -> group.getSlotsList().stream())
            .mapToInt(range -> range.getLast() - range.getFirst() + 1)
            .sum();
    return verbatim(
        String.join(
            "\r\n",
            "cluster_state:" + (failed == 0 ? "ok" : "fail"),
            "cluster_slots_assigned:" + Slots.COUNT,
            "cluster_slots_ok:" + (Slots.COUNT - failed),
            "cluster_slots_pfail:0",
            "cluster_slots_fail:" + failed,
            "cluster_known_nodes:" + roles.map().getMembersCount(),
            "cluster_size:" + owners.size(),
            "cluster_current_epoch:" + roles.map().getVersion(),
            "cluster_my_epoch:" + roles.map().getVersion(),
            ""));
  }

  private boolean hasMajority(ClusterMap.Group group) {
    return 2 * group.getReplicasList().stream().filter(roles::isUp).count()
        > group.getReplicasCount();
  }

  private Reply endpoint(Member node) {
    HostAndPort address = addressOf(node);
    return Reply.array(
        Reply.text(address.getHost()),
        Reply.of(address.getPort()),
        Reply.text(idOf(node.getId())),
        Reply.map(List.of()));
  }

  private Reply shard(String master) {
    return new Fields()
        .add(
            "slots",
            Reply.array(roles.slotsOf(master).stream().flatMap(ClusterViews::ends).toList()))
        .add("nodes", Reply.array(roles.shardOf(master).stream().map(this::details).toList()))
        .toReply();
  }

  private Reply details(Member node) {
    HostAndPort address = addressOf(node);
    return new Fields()
        .add("id", idOf(node.getId()))
        .add("port", Reply.of(address.getPort()))
        .add("ip", address.getHost())
        .add("endpoint", address.getHost())
        .add("role", roles.isMaster(node.getId()) ? "master" : "replica")
        .add("replication-offset", Reply.ZERO)
        .add("health", roles.isUp(node.getId()) ? "online" : "fail")
        .toReply();
  }

  /** There is no cluster bus, so its port and the times of its pings are 0. */
  private String line(Member node) {
    String id = node.getId();
    StringJoiner line =
        new StringJoiner(" ", "", "\n")
            .add(idOf(id))
            .add(ClusterCommands.redirectAddress(node) + "@0")
            .add(
                (id.equals(self) ? "myself," : "")
                    + (roles.isMaster(id) ? "master" : "slave")
                    + (roles.isUp(id) ? "" : ",fail"))
            .add(roles.isMaster(id) ? "-" : idOf(roles.masterOf(id)))
            .add("0 0 " + roles.map().getVersion())
            .add(roles.isUp(id) ? "connected" : "disconnected");
    roles.slotsOf(id).forEach(range -> line.add(range.getFirst() + "-" + range.getLast()));
    return line.toString();
  }

  /** Clients expect 40 hex digits, which are the same on every node and after a restart. */
  private String idOf(String node) {
    return Hashing.sha256()
        .hashString(roles.map().getClusterId() + "/" + node, UTF_8)
        .toString()
        .substring(0, ID_DIGITS);
  }

  private static HostAndPort addressOf(Member node) {
    return HostAndPort.fromString(node.getRespAddress());
  }

  private static Stream<Reply> ends(SlotRange range) {
    return Stream.of(Reply.of(range.getFirst()), Reply.of(range.getLast()));
  }

  private static Reply verbatim(String text) {
    return new Reply.Verbatim(Bytes.utf8(text));
  }
}
