package io.redoubt.server.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslHandler;
import io.redoubt.raft.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves HTTP on one thread, with one request for each connection. A slow client holds nothing but
 * its place, and loses that to a newcomer or to the clock, so it cannot keep a probe out.
 */
final class HttpPort implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpPort.class);
  private static final int MAX_CONNECTIONS = 128;
  private static final int MAX_CONNECTION_SECONDS = 15;
  private static final HttpDecoderConfig LIMITS =
      new HttpDecoderConfig().setMaxInitialLineLength(2 << 10).setMaxHeaderSize(16 << 10);

  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(1, Threads.named("http"), NioIoHandler.newFactory());
  private final @Nullable SSLContext tls;
  private final Function<HttpRequest, CompletableFuture<Response>> site;

  /** Only the loop touches this. */
  private final Deque<Channel> oldestFirst = new ArrayDeque<>();

  /** {@code site} must not block. */
  HttpPort(
      InetSocketAddress address,
      @Nullable SSLContext tls,
      Function<HttpRequest, CompletableFuture<Response>> site)
      throws IOException {
    this.tls = tls;
    this.site = site;
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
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
      close();
      throw new IOException(Throwables.getRootCause(bound.cause()));
    }
  }

  private void accept(Channel channel) {
    if (oldestFirst.size() == MAX_CONNECTIONS) {
      drop(oldestFirst.removeFirst());
    }
    oldestFirst.add(channel);
    Future<?> deadline = loop.schedule(() -> drop(channel), MAX_CONNECTION_SECONDS, SECONDS);
    var unused =
        channel
            .closeFuture()
            .addListener(
                closed -> {
                  oldestFirst.remove(channel);
                  deadline.cancel(false);
                });
    if (tls != null) {
      SSLEngine engine = tls.createSSLEngine();
      engine.setUseClientMode(false);
      channel.pipeline().addLast(new SslHandler(engine));
    }
    channel.pipeline().addLast(new HttpServerCodec(LIMITS), new Exchange());
  }

  private static void drop(Channel channel) {
    var unused = channel.close();
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }

  /** Answers the first request from its head alone, and reads no further. */
  private final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
    private boolean asked;

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
      if (asked || !(message instanceof HttpRequest request)) {
        return;
      }
      asked = true;
      context.channel().config().setAutoRead(false);
      CompletableFuture<Response> response =
          request.decoderResult().isSuccess()
              ? site.apply(request)
              : CompletableFuture.completedFuture(
                  Response.line(HttpResponseStatus.BAD_REQUEST, "malformed or too long"));
      var unused =
          response.thenAccept(
              answer ->
                  context.writeAndFlush(answer.encode()).addListener(ChannelFutureListener.CLOSE));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      LOG.debug(
          "Closing the HTTP connection from {}: {}",
          context.channel().remoteAddress(),
          cause.getClass().getName());
      drop(context.channel());
    }
  }
}
