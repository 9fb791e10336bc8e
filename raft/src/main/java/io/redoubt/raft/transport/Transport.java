package io.redoubt.raft.transport;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import io.redoubt.raft.Threads;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Calls between this node and its peers, which are known by id rather than by address. */
public final class Transport implements AutoCloseable {
  private static final long TIMEOUT_CHECK_MILLIS = 100;

  private final PeerNetwork network;
  private final String clusterId;
  private final Listener listener;
  private final Map<String, Peer> peers = new HashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("peer-timer"));

  /** One thread, so that no two answers are ever handled at once. */
  private final EventLoops outgoing = new EventLoops("peer-out", 1);

  /** Hears from peers. No method may block for long. */
  public interface Listener {
    /** Takes the requests of each stream in order, on an I/O thread. */
    void handle(Frame request, Consumer<Frame> respond);

    Map<String, Long> appliedIndexes();

    void peerUp(String id);

    /** The peer's machine answers but nothing listens on its port, so its process is gone. */
    void peerRefused(String id);
  }

  /**
   * {@code addresses} is asked at each attempt to connect. Nothing happens until {@link #start}.
   */
  public Transport(
      PeerNetwork network,
      String clusterId,
      Collection<String> peerIds,
      Function<String, HostAndPort> addresses,
      Listener listener) {
    this.network = network;
    this.clusterId = clusterId;
    this.listener = listener;
    for (String id : peerIds) {
      Supplier<ManagedChannel> dialer =
          () -> network.dial(clusterId, id, addresses.apply(id), outgoing);
      peers.put(id, new Peer(id, dialer, timer, listener));
    }
  }

  public void start() {
    network.serve(
        clusterId,
        ServerServiceDefinition.builder(requireNonNull(Frame.EXCHANGE.getServiceName()))
            .addMethod(Frame.EXCHANGE, ServerCalls.asyncBidiStreamingCall(Incoming::new))
            .build());
    timer.execute(() -> peers.values().forEach(Peer::connect));
    Threads.every(TIMEOUT_CHECK_MILLIS, timer, () -> peers.values().forEach(Peer::expireCalls));
  }

  public Peer peer(String id) {
    return requireNonNull(peers.get(id), id);
  }

  @Override
  public void close() {
    CompletableFuture.runAsync(() -> peers.values().forEach(Peer::close), timer).join();
    timer.shutdownNow();
    outgoing.close();
  }

  /** A stream that a peer opened. */
  private final class Incoming implements StreamObserver<Frame> {
    private final StreamObserver<Frame> responses;

    Incoming(StreamObserver<Frame> responses) {
      this.responses = responses;
      // With a handler set, gRPC drops a late response rather than throwing at its sender.
      ((ServerCallStreamObserver<Frame>) responses).setOnCancelHandler(() -> {});
    }

    @Override
    public void onNext(Frame request) {
      long id = request.id();
      if (request.kind() == Frame.PING) {
        respond(id, PeerReport.encode(listener.appliedIndexes()));
      } else {
        listener.handle(request, response -> respond(id, response));
      }
    }

    private synchronized void respond(long id, Frame response) {
      responses.onNext(response.numbered(id));
    }

    @Override
    public void onError(Throwable cause) {}

    @Override
    public void onCompleted() {}
  }
}
