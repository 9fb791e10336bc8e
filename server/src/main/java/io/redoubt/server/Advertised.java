package io.redoubt.server;

import com.google.common.net.HostAndPort;
import io.redoubt.proto.v1.ClusterMap;
import org.jspecify.annotations.Nullable;

/**
 * Where clients reach a node from beyond its own network, as through a container's published ports.
 *
 * @param resp replaces the node's own address, since Redis Cluster's replies have room for one
 * @param grpc is offered beside the node's own address
 */
public record Advertised(@Nullable HostAndPort resp, @Nullable HostAndPort grpc) {
  void addTo(ClusterMap.Member.Builder member) {
    if (resp != null) {
      member.setRespAddress(resp.toString());
    }
    if (grpc != null) {
      member.setExternalGrpcAddress(grpc.toString());
    }
  }
}
