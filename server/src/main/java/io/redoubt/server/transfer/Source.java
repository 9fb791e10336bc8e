package io.redoubt.server.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** A connection to the Redis that an import reads. Replies have the shapes of RESP2. */
public final class Source implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 30_000;

  private final Connection redis;

  private Source(Socket socket) {
    redis = new Connection(() -> socket);
  }

  /** For {@code rediss}, trusts the authorities in {@code cacert}, or else the JDK's. */
  public static Source connect(URI url, @Nullable String password, @Nullable File cacert) {
    HostAndPort address =
        HostAndPort.fromParts(
            url.getHost(), url.getPort() < 0 ? Protocol.DEFAULT_PORT : url.getPort());
    Source source;
    try {
      Socket socket = new Socket();
      socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      source =
          new Source(url.getScheme().equals("rediss") ? secure(socket, address, cacert) : socket);
    } catch (IOException | IllegalArgumentException e) {
      throw new TransferException("cannot connect to " + url + ": " + e.getMessage(), e);
    }
    if (password != null) {
      source.call("AUTH", Objects.requireNonNullElse(url.getUserInfo(), "default"), password);
    }
    return source;
  }

  private static Socket secure(Socket plain, HostAndPort address, @Nullable File cacert)
      throws IOException {
    var context =
        (JdkSslContext)
            SslContextBuilder.forClient().sslProvider(SslProvider.JDK).trustManager(cacert).build();
    var socket =
        (SSLSocket)
            context
                .context()
                .getSocketFactory()
                .createSocket(plain, address.getHost(), address.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  /** Queues a command. Each argument is bytes, or is sent as its text. */
  void send(String name, Object... arguments) {
    redis.sendCommand(
        () -> name.getBytes(UTF_8),
        Arrays.stream(arguments)
            .map(it -> it instanceof byte[] bytes ? bytes : it.toString().getBytes(UTF_8))
            .toArray(byte[][]::new));
  }

  /** The next replies. An error among them is a {@link JedisDataException}. */
  List<Object> replies(int count) {
    return redis.getMany(count);
  }

  Object call(String name, Object... arguments) {
    send(name, arguments);
    return redis.getOne();
  }

  /** The fields of INFO. */
  Map<String, String> info() {
    Map<String, String> fields = new HashMap<>();
    text(call("INFO"))
        .lines()
        .map(line -> line.split(":", 2))
        .filter(field -> field.length == 2)
        .forEach(field -> fields.put(field[0], field[1]));
    return fields;
  }

  static Object orThrow(Object reply) {
    if (reply instanceof JedisDataException refusal) {
      throw refusal;
    }
    return reply;
  }

  static String text(Object reply) {
    return new String((byte[]) orThrow(reply), UTF_8);
  }

  static List<byte[]> strings(Object array) {
    return ((List<?>) orThrow(array)).stream().map(byte[].class::cast).toList();
  }

  @Override
  public void close() {
    redis.close();
  }
}
