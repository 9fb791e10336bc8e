package io.redoubt.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * One blocking connection that neither retries nor interprets. Each character of a string stands
 * for one byte. A broken or silent connection throws {@link UncheckedIOException}.
 */
public final class RespClient implements AutoCloseable {
  private final Socket socket;
  private final InputStream in;

  private RespClient(Socket socket) throws IOException {
    this.socket = socket;
    this.in = new BufferedInputStream(socket.getInputStream());
    socket.setTcpNoDelay(true);
  }

  public static RespClient connect(int port) {
    return unchecked(() -> new RespClient(new Socket(Ports.LOOPBACK, port))).timeout(Poll.PATIENCE);
  }

  /** Connects with TLS; see {@link Trust#context}. */
  public static RespClient connect(int port, SSLContext tls) {
    return unchecked(
            () -> new RespClient(tls.getSocketFactory().createSocket(Ports.LOOPBACK, port)))
        .timeout(Poll.PATIENCE);
  }

  /** Sets how long a read waits. */
  public RespClient timeout(Duration timeout) {
    return unchecked(
        () -> {
          socket.setSoTimeout(Math.toIntExact(timeout.toMillis()));
          return this;
        });
  }

  public Resp call(String... args) {
    return send(args).read();
  }

  public Resp call(List<String> args) {
    return call(args.toArray(String[]::new));
  }

  /** Sends all commands at once, and returns their replies. */
  public List<Resp> pipeline(List<List<String>> commands) {
    // A server stops reading while its replies pile up, so another thread has to write.
    var sent = CompletableFuture.runAsync(() -> sendAll(commands), job -> new Thread(job).start());
    List<Resp> replies = Stream.generate(this::read).limit(commands.size()).toList();
    sent.join();
    return replies;
  }

  /** Sends a command without waiting for its reply. */
  public RespClient send(String... args) {
    return sendRaw(Resp.command(args).encode());
  }

  /** Sends commands in one write, without waiting for their replies. */
  public RespClient sendAll(List<List<String>> commands) {
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    commands.forEach(args -> wire.writeBytes(Resp.command(args.toArray(String[]::new)).encode()));
    return sendRaw(wire.toByteArray());
  }

  public RespClient sendRaw(String bytes) {
    return sendRaw(bytes.getBytes(ISO_8859_1));
  }

  public RespClient sendRaw(byte[] bytes) {
    return unchecked(
        () -> {
          socket.getOutputStream().write(bytes);
          return this;
        });
  }

  public Resp read() {
    return unchecked(() -> Resp.read(in));
  }

  /** Waits for the server to close the connection; false if it sends a byte instead. */
  public boolean isClosedByServer() {
    return unchecked(
        () -> {
          try {
            return in.read() < 0;
          } catch (SocketException reset) {
            return true;
          }
        });
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private interface Io<T> {
    T run() throws IOException;
  }

  private static <T> T unchecked(Io<T> io) {
    try {
      return io.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
