package io.redoubt.server.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.redoubt.server.cluster.v1.ClusterState;
import io.redoubt.server.cluster.v1.MetaGrpc;
import io.redoubt.server.cluster.v1.SyncRequest;
import io.redoubt.server.command.CommandException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and changes the cluster's state at the meta group's leader. Its methods block. */
final class MetaClient {
  private static final long ATTEMPT_MILLIS = 1000;
  private static final long RETRY_MILLIS = 25;

  private final String self;
  private final MetaGroup local;
  private final MapCache cache;
  private final Function<String, ManagedChannel> peers;

  MetaClient(String self, MetaGroup local, MapCache cache, Function<String, ManagedChannel> peers) {
    this.self = self;
    this.local = local;
    this.cache = cache;
    this.peers = peers;
  }

  /** Brings the cache up to date, if a leader answers at the first attempt. */
  void refresh() throws InterruptedException {
    ClusterState unused = sync(SyncRequest.getDefaultInstance());
  }

  /**
   * Applies an edit to the newest state, and tries again if another change came first.
   *
   * @param edit must change nothing when it is applied to its own result
   * @return a state that holds the edit
   */
  ClusterState update(Consumer<ClusterState.Builder> edit, Duration timeout)
      throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    boolean proposed = false;
    SyncRequest request = SyncRequest.getDefaultInstance();
    while (System.nanoTime() - deadline < 0) {
      proposed |= request.hasNext();
      ClusterState newest = sync(request);
      if (newest == null) {
        Thread.sleep(RETRY_MILLIS);
        continue;
      }
      ClusterState.Builder next = newest.toBuilder();
      edit.accept(next);
      if (next.build().equals(newest)) {
        return newest;
      }
      next.getMapBuilder().setVersion(newest.getMap().getVersion() + 1);
      request = SyncRequest.newBuilder().setNext(next).build();
    }
    throw new CommandException(
        proposed
            ? "UNCERTAIN The meta group did not confirm the change; it may or may not be applied"
            : "CLUSTERDOWN The meta group has no leader; the change was not applied");
  }

  private @Nullable ClusterState sync(SyncRequest request) throws InterruptedException {
    String leader = local.group().status().leader();
    if (leader == null) {
      return null;
    }
    FirstResponse response = new FirstResponse();
    if (leader.equals(self)) {
      local.sync(request, response);
    } else {
      ManagedChannel channel = peers.apply(leader);
      channel.resetConnectBackoff();
      MetaGrpc.newStub(channel)
          .withDeadlineAfter(ATTEMPT_MILLIS, MILLISECONDS)
          .sync(request, response);
    }
    try {
      ClusterState newest = response.state.get(ATTEMPT_MILLIS, MILLISECONDS);
      cache.offer(newest);
      return newest;
    } catch (ExecutionException | TimeoutException noAnswer) {
      return null;
    }
  }

  private static final class FirstResponse implements StreamObserver<ClusterState> {
    final CompletableFuture<ClusterState> state = new CompletableFuture<>();

    @Override
    public void onNext(ClusterState newest) {
      state.complete(newest);
    }

    @Override
    public void onError(Throwable cause) {
      state.completeExceptionally(cause);
    }

    @Override
    public void onCompleted() {}
  }
}
