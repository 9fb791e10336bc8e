package io.redoubt.server.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetClusterMapResponse;
import io.redoubt.proto.v1.StoreGrpc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A cluster's map, and a channel to each member. The node that was named is reached as named. */
public final class Nodes {
  private static final long PATIENCE_SECONDS = 10;

  private final Map<String, ManagedChannel> channels = new HashMap<>();
  private final ManagedChannel seed;
  private final ClusterMap map;

  /** {@code dial} gives a channel that carries the password, and the caller closes it. */
  public Nodes(HostAndPort address, Function<HostAndPort, ManagedChannel> dial) {
    seed = dial.apply(address);
    GetClusterMapResponse answer = askForMap(seed);
    map = answer.getMap();
    channels.put(answer.getAnsweredBy(), seed);
    for (ClusterMap.Member member : map.getMembersList()) {
      if (!member.getGrpcAddress().isEmpty()) {
        channels.computeIfAbsent(
            member.getId(), id -> dial.apply(HostAndPort.fromString(member.getGrpcAddress())));
      }
    }
  }

  private static GetClusterMapResponse askForMap(ManagedChannel node) {
    return StoreGrpc.newBlockingStub(node)
        .withDeadlineAfter(PATIENCE_SECONDS, SECONDS)
        .getClusterMap(GetClusterMapRequest.getDefaultInstance());
  }

  static boolean answers(ManagedChannel node) {
    try {
      return askForMap(node).hasMap();
    } catch (StatusRuntimeException e) {
      return false;
    }
  }

  ClusterMap map() {
    return map;
  }

  ManagedChannel seed() {
    return seed;
  }

  List<ManagedChannel> replicasOf(int group) {
    return map.getGroups(group).getReplicasList().stream()
        .filter(channels::containsKey)
        .map(id -> requireNonNull(channels.get(id)))
        .toList();
  }
}
