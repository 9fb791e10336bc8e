package io.redoubt.it.harness;

import static com.google.common.collect.Maps.toMap;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** One SDK client's own way to the gRPC port of every node, which a test can cut. */
public final class Route implements AutoCloseable {
  private final Map<ClusterNode, Relay> relays;

  Route(List<ClusterNode> nodes) {
    relays = toMap(nodes, node -> new Relay(node.grpcPort()));
  }

  /** Seed addresses for the SDK. */
  public String[] grpcAddresses() {
    return relays.values().stream().map(Relay::address).toArray(String[]::new);
  }

  public Relay to(ClusterNode node) {
    return Objects.requireNonNull(relays.get(node));
  }

  /** Does the same to the link to every node. */
  public void each(Consumer<Relay> action) {
    relays.values().forEach(action);
  }

  @Override
  public void close() {
    each(Relay::close);
  }
}
