package io.redoubt.server.transfer;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetClusterMapResponse;
import io.redoubt.proto.v1.StoreGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NodesTest {
  private final List<Server> servers = new ArrayList<>();
  private final Map<String, ManagedChannel> channelsByHost = new HashMap<>();
  private final ClusterMap.Builder map = ClusterMap.newBuilder();

  @AfterEach
  void stop() {
    channelsByHost.values().forEach(ManagedChannel::shutdownNow);
    servers.forEach(Server::shutdownNow);
  }

  private ManagedChannel serve(String host, String cluster, String id) throws IOException {
    GetClusterMapResponse answer =
        GetClusterMapResponse.newBuilder()
            .setMap(map.setClusterId(cluster))
            .setAnsweredBy(id)
            .build();
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                new StoreGrpc.StoreImplBase() {
                  @Override
                  public void getClusterMap(
                      GetClusterMapRequest request, StreamObserver<GetClusterMapResponse> out) {
                    out.onNext(answer);
                    out.onCompleted();
                  }
                })
            .build()
            .start();
    servers.add(server);
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(server.getListenSockets().get(0)).usePlaintext().build();
    channelsByHost.put(host, channel);
    return channel;
  }

  @Test
  void aMemberIsReachedOnlyWhereItAnswersItself() throws IOException {
    map.addMembersBuilder().setId("a").setGrpcAddress("stranger:1");
    map.addMembersBuilder()
        .setId("b")
        .setGrpcAddress("seed:1")
        .setExternalGrpcAddress("published:1");
    map.addMembersBuilder().setId("c").setGrpcAddress("stranger:1");
    ManagedChannel seed = serve("seed", "ours", "a");
    ManagedChannel published = serve("published", "ours", "b");
    serve("stranger", "theirs", "c");

    Nodes nodes =
        new Nodes(
            HostAndPort.fromString("seed:1"),
            address -> requireNonNull(channelsByHost.get(address.getHost())));

    assertThat(nodes.find("a", 60).join()).contains(seed);
    assertThat(nodes.find("b", 60).join()).contains(published);
    assertThat(nodes.find("c", 60).join()).isEmpty();
  }
}
