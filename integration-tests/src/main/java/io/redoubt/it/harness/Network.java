package io.redoubt.it.harness;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.util.List;
import java.util.Objects;

/** The links between the nodes of a cluster: each node reaches each other through its own relay. */
public final class Network {
  /**
   * The host that nodes advertise. They do not listen on it, so a client cannot get round its
   * {@link Route}: to clients the cluster is behind address translation.
   */
  private static final String ADVERTISED_HOST = "127.0.0.2";

  private final Table<String, String, Relay> relays = HashBasedTable.create();

  Network() {}

  /** What node {@code from} is told in {@code --peers} about node {@code to}. */
  String address(String from, String to, int peerPort) {
    if (from.equals(to)) {
      return ADVERTISED_HOST + ":" + peerPort;
    }
    Relay relay = new Relay(peerPort);
    relays.put(from, to, relay);
    return relay.address();
  }

  /** Parts two nodes. Both still reach the others, and their clients. */
  public void cut(ClusterNode one, ClusterNode other, Cut how) {
    for (Relay relay : List.of(relay(one, other), relay(other, one))) {
      relay.cut(how);
    }
  }

  /** Parts a node from all others, but not from its clients. */
  public void isolate(ClusterNode node, Cut how) {
    relays.row(node.id()).values().forEach(relay -> relay.cut(how));
    relays.column(node.id()).values().forEach(relay -> relay.cut(how));
  }

  public void heal() {
    relays.values().forEach(Relay::heal);
  }

  void close() {
    relays.values().forEach(Relay::close);
  }

  private Relay relay(ClusterNode from, ClusterNode to) {
    return Objects.requireNonNull(relays.get(from.id(), to.id()));
  }
}
