package io.redoubt.raft.transport;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.redoubt.raft.Threads;
import java.io.IOException;
import java.net.ConnectException;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection to one other node, kept open by pings and made anew when it breaks. Each attempt
 * has a fresh channel, which looks the host up again and has no back-off of its own.
 *
 * <p>Any thread may call; the connection is managed on the timer's thread.
 */
public final class Peer {
  private static final Logger LOG = LoggerFactory.getLogger(Peer.class);
  private static final long PING_INTERVAL_MILLIS = 500;
  private static final long PING_TIMEOUT_MILLIS = 5000;
  private static final long MIN_RETRY_MILLIS = 5;
  private static final long MAX_RETRY_MILLIS = 250;

  private final String id;
  private final Supplier<ManagedChannel> dialer;
  private final ScheduledExecutorService timer;
  private final Transport.Listener listener;
  private volatile @Nullable Connection connection;
  private volatile @Nullable PeerReport report;
  private volatile boolean up;
  private volatile long upSinceNanos;
  private long retryMillis;
  private String complaint = "";
  private boolean closed;

  private final class Connection {
    final ManagedChannel channel = dialer.get();
    final Map<Traffic, CallStream> streams = new EnumMap<>(Traffic.class);

    Connection() {
      for (Traffic traffic : Traffic.values()) {
        streams.put(traffic, new CallStream(cause -> onTimer(() -> broke(this, cause))));
      }
      streams.values().forEach(stream -> stream.open(channel));
    }

    CallStream stream(Traffic traffic) {
      return requireNonNull(streams.get(traffic));
    }
  }

  Peer(
      String id,
      Supplier<ManagedChannel> dialer,
      ScheduledExecutorService timer,
      Transport.Listener listener) {
    this.id = id;
    this.dialer = dialer;
    this.timer = timer;
    this.listener = listener;
  }

  public boolean isUp() {
    return up;
  }

  /** How long the peer has been answering pings; 0 if it is down. */
  public long upMillis() {
    return up ? NANOSECONDS.toMillis(System.nanoTime() - upSinceNanos) : 0;
  }

  /** The last report, however old; null if the peer has never answered. */
  public @Nullable PeerReport report() {
    return report;
  }

  /** Sends a request without blocking. It fails at once if the peer is down. */
  public void call(Traffic traffic, Frame request, long timeoutMillis, Callback callback) {
    Connection open = connection;
    if (!up || open == null || !open.stream(traffic).call(request, timeoutMillis, callback)) {
      onTimer(() -> callback.failed(false));
    }
  }

  void connect() {
    if (!closed) {
      Connection attempt = new Connection();
      connection = attempt;
      ping(attempt);
    }
  }

  void expireCalls() {
    Connection open = connection;
    if (open != null) {
      open.streams.values().forEach(CallStream::expireCalls);
    }
  }

  void close() {
    closed = true;
    disconnect();
  }

  private void ping(Connection over) {
    long sentNanos = System.nanoTime();
    over.stream(Traffic.CONTROL)
        .call(
            Frame.allocate(Frame.PING, 0),
            PING_TIMEOUT_MILLIS,
            new Callback() {
              @Override
              public void answered(Frame response) {
                PeerReport fresh = PeerReport.decode(response, sentNanos);
                onTimer(() -> reported(over, fresh));
              }

              @Override
              public void failed(boolean timedOut) {
                broke(over, new IOException("it does not answer"));
              }
            });
  }

  private void reported(Connection over, PeerReport fresh) {
    if (!over.equals(connection)) {
      return;
    }
    // A ping that sat out a pause says little about the clock.
    if (report == null || fresh.uncertaintyMillis() < PING_INTERVAL_MILLIS) {
      report = fresh;
    }
    if (!up) {
      upSinceNanos = System.nanoTime();
      up = true;
      retryMillis = 0;
      complaint = "";
      LOG.info("Connected to {}", id);
      listener.peerUp(id);
    }
    Threads.after(PING_INTERVAL_MILLIS, timer, () -> ping(over));
  }

  private void broke(Connection broken, Throwable cause) {
    if (!broken.equals(connection)) {
      return;
    }
    Throwable root = Throwables.getRootCause(cause);
    if (Status.fromThrowable(cause).getCode() == Status.Code.UNAUTHENTICATED) {
      complain("the node at its address has another id, cluster or cluster secret");
    } else if (Throwables.getCausalChain(cause).stream().anyMatch(SSLException.class::isInstance)) {
      complain("TLS failed: " + root.getMessage());
    } else if (up) {
      complain(
          root instanceof IOException
              ? String.valueOf(root.getMessage())
              : "it closed the connection");
    }
    disconnect();
    if (root instanceof ConnectException && String.valueOf(root.getMessage()).contains("refused")) {
      listener.peerRefused(id);
    }
    Threads.after(retryMillis, timer, this::connect);
    retryMillis = Math.min(Math.max(2 * retryMillis, MIN_RETRY_MILLIS), MAX_RETRY_MILLIS);
  }

  private void complain(String reason) {
    if (!reason.equals(complaint)) {
      complaint = reason;
      LOG.warn("No connection to {}: {}", id, reason);
    }
  }

  private void disconnect() {
    Connection old = connection;
    up = false;
    connection = null;
    if (old != null) {
      old.channel.shutdownNow();
      old.streams.values().forEach(CallStream::close);
    }
  }

  private void onTimer(Runnable task) {
    Threads.after(0, timer, task);
  }
}
