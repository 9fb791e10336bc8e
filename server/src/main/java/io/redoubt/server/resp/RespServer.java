package io.redoubt.server.resp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.concurrent.Future;
import io.redoubt.server.admin.ClientStatistics;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.cluster.MemorySizes;
import io.redoubt.server.cluster.Topology;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.pubsub.Subscriptions;
import io.redoubt.server.shard.Store;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A node's RESP port. It is bound first, so that a port in use is found before anything else
 * starts, and serves once the store is ready:
 *
 * <pre>{@code
 * RespServer server = RespServer.bind(address, RespServer.newEventLoops(threads), options);
 * server.serve(store, admin, new NodeCommands(admin, facts, server::statistics).rows(), null);
 * }</pre>
 */
public final class RespServer implements AutoCloseable {
  private static final long MAX_BULK_BYTES = 512L << 20;

  private static final long DRAIN_NANOS = SECONDS.toNanos(2);

  private final RespOptions options;
  private final BufferBudget budget;
  private final Clients clients;
  private final Channel listener;
  private volatile @Nullable Backend backend;

  private RespServer(InetSocketAddress address, EventLoopGroup loops, RespOptions options)
      throws IOException {
    this.options = options;
    budget = new BufferBudget(options.bufferBudgetBytes());
    clients = new Clients(options);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .option(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            // A failed write must not lose the commands that are still to be read.
            .childOption(ChannelOption.AUTO_CLOSE, false)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      Throwables.throwIfInstanceOf(bound.cause(), IOException.class);
      throw new IllegalStateException(bound.cause());
    }
    listener = bound.channel();
  }

  /**
   * Event loops for {@link #bind}. The caller shuts them down.
   *
   * <p>They use NIO. Netty 4.2's native epoll saves a few percent, but cannot resume a write to a
   * client that has finished sending, which would lose the end of its replies.
   */
  public static EventLoopGroup newEventLoops(int threads) {
    return new MultiThreadIoEventLoopGroup(
        threads,
        new ThreadFactoryBuilder()
            .setThreadFactory(FastThreadLocalThread::new)
            .setNameFormat("resp-%d")
            .setDaemon(true)
            .build(),
        NioIoHandler.newFactory());
  }

  /** Takes the port. Clients that connect wait until {@link #serve} is called. */
  public static RespServer bind(
      InetSocketAddress address, EventLoopGroup loops, RespOptions options) throws IOException {
    return new RespServer(address, loops, options);
  }

  /**
   * Starts to accept clients, who get the data commands, the connection commands and these.
   *
   * @param topology null outside cluster mode
   */
  public void serve(
      Store store, Admin admin, List<Command> nodeCommands, @Nullable Topology topology) {
    List<Command> rows = new ArrayList<>(DataCommands.TABLE.rows());
    rows.addAll(nodeCommands);
    rows.addAll(SubscribeCommands.rows());
    rows.addAll(new TransactionCommands(store).rows());
    rows.addAll(new ConnectionCommands(options.password(), topology != null).rows());
    rows.addAll(WaitCommand.rows(admin));
    rows.addAll(new ClientCommands(clients).rows());
    CommandTable table = new CommandCatalog(rows).table();
    backend =
        new Backend(
            table,
            store,
            new Reach(topology),
            () -> maxBulkBytes(admin),
            budget,
            admin.activity(),
            clients);
    listener.config().setAutoRead(true);
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  /** The node's subscriptions, for a broker to serve and other front ends to join. */
  public Subscriptions subscriptions() {
    return clients.subscriptions;
  }

  public ClientStatistics statistics() {
    return clients.statistics(budget.reservedBytes());
  }

  /**
   * Frees the port, gives the commands that have started a moment to be answered, and disconnects
   * every client. Not to be called from an event loop.
   */
  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    long deadline = System.nanoTime() + DRAIN_NANOS;
    for (ChannelFuture closed : clients.sessions().stream().map(Session::drain).toList()) {
      closed.awaitUninterruptibly(deadline - System.nanoTime(), NANOSECONDS);
    }
    clients.sessions().forEach(Session::kill);
  }

  private void accept(Channel channel) {
    SSLContext tls = options.tls();
    Future<?> open = tls == null ? channel.newSucceededFuture() : TlsLayer.addTo(channel, tls);
    Session session = clients.admit(channel);
    if (session == null) {
      var unused =
          open.addListener(
              done -> Connection.turnAway(channel, "ERR max number of clients reached"));
    } else {
      channel.pipeline().addLast(new Connection(requireNonNull(backend), channel, session));
    }
  }

  private static long maxBulkBytes(Admin admin) {
    String setting = admin.cachedSettings().getOrDefault("proto-max-bulk-len", "");
    return Math.min(MAX_BULK_BYTES, MemorySizes.parse(setting).orElse(MAX_BULK_BYTES));
  }
}
