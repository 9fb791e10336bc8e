package io.redoubt.server.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a TLS connection look like a plain socket to the {@link Connection} above it. */
final class TlsLayer extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(TlsLayer.class);
  private static final String NEEDS_TLS = "-ERR this port needs TLS\r\n";

  private static final long CLOSE_PATIENCE_MILLIS = 20;

  private TlsLayer() {}

  /** Returns the handshake, which closes the channel if it fails or takes ten seconds. */
  static Future<Channel> addTo(Channel channel, SSLContext context) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    SslHandler encryption = new SslHandler(engine);
    // A client that is cut off for not reading would otherwise keep its connection for seconds.
    encryption.setCloseNotifyFlushTimeoutMillis(CLOSE_PATIENCE_MILLIS);
    channel.pipeline().addLast(encryption, new TlsLayer());
    ChannelHandlerContext below = channel.pipeline().context(encryption);
    return encryption
        .handshakeFuture()
        .addListener(
            handshake -> {
              if (handshake.cause() instanceof NotSslRecordException) {
                var unused = below.writeAndFlush(Unpooled.copiedBuffer(NEEDS_TLS, US_ASCII));
              }
            });
  }

  /** A client may end its input within TLS, and leave the socket open. */
  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    boolean inputEnded = event instanceof SslCloseCompletionEvent close && close.isSuccess();
    context.fireUserEventTriggered(inputEnded ? ChannelInputShutdownEvent.INSTANCE : event);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof DecoderException || cause instanceof IOException) {
      LOG.debug("TLS with {} failed: {}", context.channel().remoteAddress(), cause.getMessage());
      var unused = context.close();
    } else {
      context.fireExceptionCaught(cause);
    }
  }
}
