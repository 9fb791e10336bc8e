package io.redoubt.raft.transport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.MapMaker;
import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.Epoll;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.redoubt.raft.Threads;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.Set;

/** I/O threads for gRPC. Callbacks run right on them, to save a hand-off, and must be quick. */
public final class EventLoops implements AutoCloseable {
  /** A fixed window. gRPC's automatic one costs a ping for nearly every small message. */
  private static final int WINDOW_BYTES = 4 << 20;

  private static final int CONNECT_TIMEOUT_MILLIS = 2000;
  private static final boolean EPOLL = Epoll.isAvailable();

  private final EventLoopGroup group;
  private final Set<ManagedChannel> channels =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  public EventLoops(String name, int threads) {
    group =
        new MultiThreadIoEventLoopGroup(
            threads,
            Threads.named(name),
            EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  }

  /** Half of the processors: the rest apply entries and write to disk. */
  public static int defaultThreads() {
    return Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
  }

  public NettyServerBuilder server(InetSocketAddress address) {
    return NettyServerBuilder.forAddress(address)
        .channelType(EPOLL ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
        .bossEventLoopGroup(group)
        .workerEventLoopGroup(group)
        .withOption(ChannelOption.SO_REUSEADDR, true)
        .flowControlWindow(WINDOW_BYTES)
        .permitKeepAliveTime(5, SECONDS)
        .permitKeepAliveWithoutCalls(true)
        .keepAliveTime(60, SECONDS)
        .directExecutor();
  }

  NettyChannelBuilder channel(HostAndPort address) {
    return NettyChannelBuilder.forAddress(address.getHost(), address.getPort())
        .channelType(EPOLL ? EpollSocketChannel.class : NioSocketChannel.class)
        .eventLoopGroup(group)
        .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
        .flowControlWindow(WINDOW_BYTES)
        .proxyDetector(target -> null)
        .disableRetry()
        .usePlaintext()
        .directExecutor();
  }

  /** Has {@link #close} end a channel that runs on these threads. */
  ManagedChannel adopt(ManagedChannel channel) {
    channels.add(channel);
    return channel;
  }

  /** Ends a server that runs on these threads, and then the threads. */
  public void closeWith(Server server) {
    try {
      server.shutdownNow().awaitTermination(1, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    close();
  }

  /** gRPC needs the threads until its channels have ended, and Netty logs an error without them. */
  @Override
  public void close() {
    channels.forEach(ManagedChannel::shutdownNow);
    long deadline = System.nanoTime() + SECONDS.toNanos(1);
    try {
      for (ManagedChannel channel : channels) {
        channel.awaitTermination(deadline - System.nanoTime(), NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(2, SECONDS);
  }
}
