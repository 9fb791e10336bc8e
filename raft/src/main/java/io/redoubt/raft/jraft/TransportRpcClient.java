package io.redoubt.raft.jraft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.error.InvokeTimeoutException;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcRequests;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.Message;
import io.redoubt.raft.Threads;
import io.redoubt.raft.transport.Callback;
import io.redoubt.raft.transport.Frame;
import io.redoubt.raft.transport.Traffic;
import io.redoubt.raft.transport.Transport;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One group's handle on the shared transport.
 *
 * <p>It calls every peer connected. JRaft would otherwise wait for a connection while it holds the
 * node's lock, and fail calls inline. A call to a peer that is down fails at once instead.
 */
final class TransportRpcClient implements RpcClient {
  private @Nullable Transport transport;
  private @Nullable Appends appends;

  @Override
  public boolean init(RpcOptions options) {
    GroupOptions group = (GroupOptions) options;
    transport = group.members.transport();
    appends =
        new Appends(
            group.members.others(),
            this::send,
            task -> Threads.after(Appends.DELAY_MILLIS, group.timer, task));
    return true;
  }

  @Override
  public void invokeAsync(
      Endpoint endpoint,
      Object request,
      @Nullable InvokeContext context,
      InvokeCallback callback,
      long timeoutMillis)
      throws RemotingException {
    if (request instanceof RpcRequests.ReadIndexRequest) {
      // A deposed leader would forward its round, and take the new leader's answer for its own.
      throw new RemotingException("only a leader confirms reads");
    }
    Message message = (Message) request;
    String peer = PeerIds.nodeOf(endpoint);
    Appends.Outcome outcome = (response, failure) -> complete(callback, response, failure);
    if (Messages.trafficOf(message) == Traffic.ENTRIES) {
      requireNonNull(appends)
          .send(peer, (RpcRequests.AppendEntriesRequest) message, timeoutMillis, outcome);
    } else {
      send(peer, message, timeoutMillis, outcome);
    }
  }

  private void send(String peer, Message message, long timeoutMillis, Appends.Outcome outcome) {
    requireNonNull(transport)
        .peer(peer)
        .call(
            Messages.trafficOf(message),
            Messages.toFrame(message),
            timeoutMillis,
            new Callback() {
              @Override
              public void answered(Frame response) {
                outcome.accept(Messages.toMessage(response), null);
              }

              @Override
              public void failed(boolean timedOut) {
                outcome.accept(
                    null, timedOut ? new InvokeTimeoutException() : new RemotingException("down"));
              }
            });
  }

  private static void complete(
      InvokeCallback callback, @Nullable Message response, @Nullable Throwable failure) {
    try {
      callback.executor().execute(() -> callback.complete(response, failure));
    } catch (RejectedExecutionException stopped) {
      // The group has shut down.
    }
  }

  @Override
  public Object invokeSync(
      Endpoint endpoint, Object request, @Nullable InvokeContext context, long timeoutMillis) {
    throw new UnsupportedOperationException("JRaft waits only for pings, to unconnected peers");
  }

  @Override
  public boolean checkConnection(Endpoint endpoint) {
    return true;
  }

  @Override
  public boolean checkConnection(Endpoint endpoint, boolean createIfAbsent) {
    return true;
  }

  @Override
  public void closeConnection(Endpoint endpoint) {}

  @Override
  public void registerConnectEventListener(ReplicatorGroup replicators) {}

  @Override
  public void shutdown() {}
}
