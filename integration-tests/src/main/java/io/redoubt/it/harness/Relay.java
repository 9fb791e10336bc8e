package io.redoubt.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/**
 * Passes TCP connections on to a loopback port, until a test says otherwise. While that port
 * refuses connections so does the relay, since nodes take a refusal as proof that a process is
 * gone. Any thread may call.
 */
public final class Relay implements AutoCloseable {
  private static final Duration PROBE_INTERVAL = Duration.ofMillis(20);

  private final int port = Ports.next();
  private final int target;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Valve requests = new Valve();
  private final Valve replies = new Valve();
  private volatile Consumer<String> watcher = request -> {};
  private volatile boolean resetting;

  // Guarded by this.
  private ServerSocket listener;
  private boolean closed;

  public Relay(int target) {
    this.target = target;
    this.listener = listen();
  }

  public int port() {
    return port;
  }

  public String address() {
    return Ports.address(port);
  }

  public void cut(Cut how) {
    switch (how) {
      case BLACK_HOLE -> {
        requests.shut();
        replies.shut();
      }
      case RESET -> {
        resetting = true;
        sockets.forEach(Relay::abort);
      }
    }
  }

  /** Shows each piece that a client sends, one character for each byte, before it goes on. */
  public void watch(Consumer<String> watcher) {
    this.watcher = watcher;
  }

  /** Once a request that holds this text passes, requests still arrive, but replies wait. */
  public void holdRepliesFrom(String text) {
    watch(
        request -> {
          if (request.contains(text)) {
            replies.shut();
          }
        });
  }

  /** Ends every fault and watch, and delivers what has waited. */
  public void heal() {
    watcher = request -> {};
    resetting = false;
    requests.open();
    replies.open();
  }

  /** Breaks all connections, which loses what has waited. New ones are sound. */
  public void reset() {
    cut(Cut.RESET);
    heal();
  }

  @Override
  public synchronized void close() {
    closed = true;
    release(listener);
    cut(Cut.RESET);
    requests.open();
    replies.open();
  }

  private ServerSocket listen() {
    try {
      ServerSocket socket = Ports.listen(port);
      inBackground(() -> accept(socket));
      return socket;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept(ServerSocket from) {
    try {
      while (true) {
        Socket client = from.accept();
        inBackground(() -> serve(client));
      }
    } catch (IOException listenerClosed) {
      while (!reopen()) {
        Poll.sleep(PROBE_INTERVAL);
      }
    }
  }

  /** Listens again if the target is back. False if it is worth another try. */
  private synchronized boolean reopen() {
    try {
      if (!closed) {
        new Socket(Ports.LOOPBACK, target).close();
        listener = listen();
      }
      return true;
    } catch (IOException stillDown) {
      return false;
    }
  }

  private synchronized void refuse() {
    release(listener);
  }

  private void serve(Socket client) {
    sockets.add(client);
    requests.pass();
    try (Socket server = new Socket(Ports.LOOPBACK, target)) {
      sockets.add(server);
      if (!resetting) {
        inBackground(() -> copy(server, client, replies, reply -> {}));
        copy(client, server, requests, request -> watcher.accept(request));
      }
      sockets.remove(server);
    } catch (ConnectException targetDown) {
      refuse();
    } catch (IOException broken) {
      // The client hears of it below.
    } finally {
      abort(client);
      sockets.remove(client);
    }
  }

  private static void copy(Socket from, Socket to, Valve valve, Consumer<String> watcher) {
    try {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      InputStream in = from.getInputStream();
      for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
        watcher.accept(new String(buffer, 0, size, ISO_8859_1));
        valve.pass();
        to.getOutputStream().write(buffer, 0, size);
      }
    } catch (IOException broken) {
      // Either side may end the connection.
    }
    valve.pass();
    release(to);
  }

  private static void abort(Socket socket) {
    try (socket) {
      socket.setSoLinger(true, 0);
    } catch (IOException alreadyClosed) {
      // Nothing is left to reset.
    }
  }

  private static void release(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void inBackground(Runnable work) {
    Thread thread = new Thread(work, "relay-" + port);
    thread.setDaemon(true);
    thread.start();
  }

  /** Holds up one direction of every connection while it is shut. */
  private static final class Valve {
    private volatile CountDownLatch opened = new CountDownLatch(0);

    synchronized void shut() {
      if (opened.getCount() == 0) {
        opened = new CountDownLatch(1);
      }
    }

    synchronized void open() {
      opened.countDown();
    }

    void pass() {
      Uninterruptibles.awaitUninterruptibly(opened);
    }
  }
}
