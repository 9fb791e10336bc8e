package io.redoubt.it.consistency;

import io.redoubt.it.consistency.Operation.Outcome;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Speaks RESP to one port, and connects again as often as it must. A connection is one lane. */
final class SocketClient implements Client {
  private static final Duration RECONNECT_PAUSE = Duration.ofMillis(20);
  private static final Resp SILENCE = Resp.error("SILENCE The server never replied");
  private static final AtomicInteger connections = new AtomicInteger();

  private final int port;
  private RespClient connection;
  private String lane;

  SocketClient(int port) {
    this.port = port;
    connect();
  }

  @Override
  public List<Operation> run(List<Command> burst) {
    if (connection == null && !connect()) {
      Poll.sleep(RECONNECT_PAUSE);
      return List.of();
    }
    List<Operation> done = new ArrayList<>();
    long start = System.nanoTime();
    Resp ofTheRest = Operation.DISCONNECTED;
    try {
      connection.sendAll(burst.stream().flatMap(command -> command.requests().stream()).toList());
      for (Command command : burst) {
        Resp reply = readReplyTo(command);
        done.add(new Operation(lane, command, start, System.nanoTime(), reply));
        if (Outcome.of(reply) == Outcome.UNKNOWN) {
          close();
          break;
        }
      }
    } catch (UncheckedIOException e) {
      ofTheRest = e.getCause() instanceof SocketTimeoutException ? SILENCE : ofTheRest;
      close();
    }
    for (Command command : burst.subList(done.size(), burst.size())) {
      done.add(new Operation(lane, command, start, System.nanoTime(), ofTheRest));
    }
    return done;
  }

  /** The first error, or else the last reply. */
  private Resp readReplyTo(Command command) {
    Resp reply = Resp.OK;
    for (int i = 0; i < command.requests().size(); i++) {
      Resp next = connection.read();
      if (Outcome.of(next) == Outcome.UNKNOWN) {
        return next;
      }
      reply = reply.isError() ? reply : next;
    }
    return reply;
  }

  private boolean connect() {
    try {
      connection = RespClient.connect(port).timeout(Poll.PATIENCE.dividedBy(2));
      lane = "resp " + port + " #" + connections.incrementAndGet();
      return true;
    } catch (UncheckedIOException down) {
      return false;
    }
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }
}
