package io.redoubt.it.consistency;

import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Passes one connection's commands on to a node, and now and then plants a bug in one. */
final class LyingProxy implements AutoCloseable {
  private static final int ONE_IN = 10;

  enum Bug {
    DROPS_A_WRITE("APPEND", Anomaly.Kind.LOST_WRITE),
    SENDS_A_WRITE_TWICE("APPEND", Anomaly.Kind.DOUBLED_WRITE),
    DENIES_A_WRITE("APPEND", Anomaly.Kind.DISHONEST_ERROR),
    READS_FROM_A_CACHE("GET", Anomaly.Kind.STALE_READ);

    final String command;
    final Anomaly.Kind symptom;

    Bug(String command, Anomaly.Kind symptom) {
      this.command = command;
      this.symptom = symptom;
    }
  }

  private final ServerSocket listener = Ports.listen(Ports.next());
  private final RespClient node;
  private final Bug bug;
  private final Map<String, Resp> cache = new HashMap<>();
  private int chances;
  private boolean inBlock;

  LyingProxy(RespClient node, Bug bug) throws IOException {
    this.node = node;
    this.bug = bug;
    new Thread(this::serve, "lying-proxy").start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void serve() {
    try (node;
        Socket client = listener.accept()) {
      client.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(client.getInputStream());
      while (!listener.isClosed()) {
        List<String> args = Resp.read(in).asList().stream().map(Resp::asText).toList();
        client.getOutputStream().write(answer(args).encode());
      }
    } catch (IOException clientLeft) {
      // That ends the proxy's work.
    }
  }

  private Resp answer(List<String> args) {
    // Within MULTI the node answers QUEUED, which leaves nothing to lie about.
    inBlock = args.get(0).equals("MULTI") || (inBlock && !args.get(0).equals("EXEC"));
    if (inBlock || !args.get(0).equals(bug.command) || ++chances % ONE_IN != 0) {
      return node.call(args);
    }
    String key = args.get(1);
    return switch (bug) {
      case DROPS_A_WRITE -> Resp.integer(node.call("STRLEN", key).asLong() + Command.TOKEN_LENGTH);
      case SENDS_A_WRITE_TWICE -> node.pipeline(List.of(args, args)).get(0);
      case DENIES_A_WRITE -> {
        node.call(args);
        yield Resp.error("CLUSTERDOWN The command was not applied");
      }
      case READS_FROM_A_CACHE -> cache.computeIfAbsent(key, missing -> node.call(args));
    };
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
