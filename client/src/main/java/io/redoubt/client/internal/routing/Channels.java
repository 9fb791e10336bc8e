package io.redoubt.client.internal.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.stub.MetadataUtils;
import io.redoubt.proto.auth.PasswordHeader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection for each address, shared by all groups. I/O thread only. */
final class Channels {
  private static final long KEEPALIVE_SECONDS = 10;
  private static final int CONNECT_TIMEOUT_MILLIS = 5000;

  /** A fixed window. gRPC's automatic one costs a ping for nearly every small message. */
  private static final int WINDOW_BYTES = 4 << 20;

  private final Threads threads;
  private final @Nullable String password;
  private final ChannelCredentials security;
  private final Map<HostAndPort, ManagedChannel> open = new HashMap<>();

  Channels(Threads threads, @Nullable String password, ChannelCredentials security) {
    this.threads = threads;
    this.password = password;
    this.security = security;
  }

  ManagedChannel to(HostAndPort address) {
    return open.computeIfAbsent(address, this::build);
  }

  /** Closes the connections to all other addresses, which fails the calls on them. */
  void keepOnly(Set<HostAndPort> addresses) {
    for (HostAndPort address : List.copyOf(open.keySet())) {
      if (!addresses.contains(address)) {
        requireNonNull(open.remove(address)).shutdownNow();
      }
    }
  }

  private ManagedChannel build(HostAndPort address) {
    NettyChannelBuilder builder =
        NettyChannelBuilder.forAddress(address.getHost(), address.getPort(), security)
            .eventLoopGroup(threads.io())
            .channelType(NioSocketChannel.class)
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
            .flowControlWindow(WINDOW_BYTES)
            .directExecutor()
            .offloadExecutor(threads.workers())
            .keepAliveTime(KEEPALIVE_SECONDS, SECONDS)
            .keepAliveTimeout(KEEPALIVE_SECONDS, SECONDS)
            .maxInboundMessageSize(Integer.MAX_VALUE)
            // Only we know what is safe to send again.
            .disableRetry()
            .disableServiceConfigLookUp();
    if (password != null) {
      builder.intercept(
          MetadataUtils.newAttachHeadersInterceptor(PasswordHeader.headersFor(password)));
    }
    return builder.build();
  }
}
