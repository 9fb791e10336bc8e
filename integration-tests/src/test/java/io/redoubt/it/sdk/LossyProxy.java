package io.redoubt.it.sdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.redoubt.it.harness.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A TCP proxy on loopback that can lose what the server sends. */
final class LossyProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int serverPort;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile String trigger;
  private volatile boolean losing;

  LossyProxy(int serverPort) throws IOException {
    this.listener = Ports.listen(Ports.next());
    this.serverPort = serverPort;
    new Thread(this::accept, "proxy").start();
  }

  String address() {
    return Ports.address(listener.getLocalPort());
  }

  /** Once a request that holds this text passes, requests still arrive, but replies do not. */
  void loseRepliesFrom(String text) {
    trigger = text;
  }

  /** Breaks all connections. New ones lose nothing. */
  void reset() throws IOException {
    trigger = null;
    for (Socket socket : sockets) {
      socket.close();
    }
    losing = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    reset();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(listener.getInetAddress(), serverPort);
        sockets.addAll(List.of(client, server));
        new Thread(() -> copy(client, server, this::passRequest), "proxy-requests").start();
        new Thread(() -> copy(server, client, reply -> !losing), "proxy-replies").start();
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private boolean passRequest(String bytes) {
    String text = trigger;
    if (text != null && bytes.contains(text)) {
      losing = true;
    }
    return true;
  }

  private static void copy(Socket from, Socket to, Predicate<String> pass) {
    try (from;
        to) {
      byte[] buffer = new byte[8192];
      InputStream in = from.getInputStream();
      for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
        if (pass.test(new String(buffer, 0, size, ISO_8859_1))) {
          to.getOutputStream().write(buffer, 0, size);
        }
      }
    } catch (IOException closed) {
      // Either side may end the connection.
    }
  }
}
