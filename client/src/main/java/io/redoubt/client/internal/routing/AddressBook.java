package io.redoubt.client.internal.routing;

import com.google.common.net.HostAndPort;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses each member's address, from who answered where. It does no I/O.
 *
 * <p>Invariant: an address is given out for a member only if that member, of this cluster, was the
 * last to answer there. Silence makes an address second choice, but never unknown.
 */
final class AddressBook {
  private final Set<HostAndPort> seeds;
  private final Map<HostAndPort, String> answeredBy = new LinkedHashMap<>();
  private final Set<HostAndPort> failing = new HashSet<>();

  /** For each member, in the order in which they are tried. */
  private final Map<String, List<HostAndPort>> advertised = new HashMap<>();

  private @Nullable ClusterMap map;

  AddressBook(Set<HostAndPort> seeds) {
    this.seeds = seeds;
  }

  /** The newest map so far. */
  @Nullable ClusterMap map() {
    return map;
  }

  /** Prefers an address that works, and then a seed, so that tunnels and mapped ports are used. */
  @Nullable HostAndPort addressOf(String member) {
    return answeredBy.keySet().stream()
        .filter(address -> member.equals(answeredBy.get(address)))
        .min(
            Comparator.<HostAndPort, Boolean>comparing(failing::contains)
                .thenComparing(it -> !seeds.contains(it)))
        .orElse(null);
  }

  /** The seeds, and each member's addresses up to the first that is not known to fail. */
  Set<HostAndPort> worthAsking() {
    Set<HostAndPort> addresses = new LinkedHashSet<>(seeds);
    for (List<HostAndPort> choices : advertised.values()) {
      for (HostAndPort address : choices) {
        addresses.add(address);
        if (!failing.contains(address)) {
          break;
        }
      }
    }
    return addresses;
  }

  Set<HostAndPort> all() {
    Set<HostAndPort> addresses = new HashSet<>(seeds);
    advertised.values().forEach(addresses::addAll);
    return addresses;
  }

  /** Returns false if the answer came from another cluster. */
  boolean answered(HostAndPort address, GetClusterMapResponse response) {
    ClusterMap offered = response.getMap();
    if (map != null && !map.getClusterId().equals(offered.getClusterId())) {
      answeredBy.remove(address);
      failing.add(address);
      return false;
    }
    answeredBy.put(address, response.getAnsweredBy());
    failing.remove(address);
    if (map == null || offered.getVersion() > map.getVersion()) {
      adopt(offered);
    }
    answeredBy.keySet().retainAll(all());
    return true;
  }

  void failed(HostAndPort address) {
    failing.add(address);
  }

  /** Whether a name that once led to a node now leads nowhere, or to another member's node. */
  boolean mayHaveMoved(HostAndPort address) {
    String member = answeredBy.get(address);
    return member != null
        && (failing.contains(address)
            || advertised.entrySet().stream()
                .anyMatch(it -> !it.getKey().equals(member) && it.getValue().contains(address)));
  }

  private void adopt(ClusterMap newer) {
    map = newer;
    // A client that was given one of the nodes' own addresses is on their network.
    boolean inside =
        seeds.stream()
            .map(HostAndPort::toString)
            .anyMatch(
                seed ->
                    newer.getMembersList().stream()
                        .anyMatch(it -> it.getGrpcAddress().equals(seed)));
    advertised.clear();
    for (ClusterMap.Member member : newer.getMembersList()) {
      List<HostAndPort> choices = new ArrayList<>();
      if (!inside && !member.getExternalGrpcAddress().isEmpty()) {
        choices.add(HostAndPort.fromString(member.getExternalGrpcAddress()));
      }
      if (!member.getGrpcAddress().isEmpty()) {
        choices.add(HostAndPort.fromString(member.getGrpcAddress()));
      }
      advertised.put(member.getId(), choices);
    }
  }
}
