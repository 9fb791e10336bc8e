package io.redoubt.raft.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One stream to a peer, and the calls that wait for an answer on it. */
final class CallStream implements StreamObserver<Frame> {
  private final Map<Long, Pending> pending = new ConcurrentHashMap<>();
  private final Consumer<Throwable> onBroken;
  private @Nullable StreamObserver<Frame> requests;
  private long lastId;

  private record Pending(Callback callback, long deadlineNanos) {}

  CallStream(Consumer<Throwable> onBroken) {
    this.onBroken = onBroken;
  }

  synchronized void open(ManagedChannel channel) {
    requests =
        ClientCalls.asyncBidiStreamingCall(
            channel.newCall(Frame.EXCHANGE, CallOptions.DEFAULT), this);
  }

  /** Returns false, and forgets the callback, if the stream has been closed. */
  synchronized boolean call(Frame request, long timeoutMillis, Callback callback) {
    if (requests == null) {
      return false;
    }
    long id = ++lastId;
    pending.put(id, new Pending(callback, System.nanoTime() + MILLISECONDS.toNanos(timeoutMillis)));
    requests.onNext(request.numbered(id));
    return true;
  }

  void expireCalls() {
    long now = System.nanoTime();
    fail(call -> now - call.deadlineNanos() > 0, true);
  }

  void close() {
    synchronized (this) {
      requests = null;
    }
    fail(call -> true, false);
  }

  private void fail(Predicate<Pending> which, boolean timedOut) {
    pending.forEach(
        (id, call) -> {
          if (which.test(call) && pending.remove(id) != null) {
            call.callback().failed(timedOut);
          }
        });
  }

  @Override
  public void onNext(Frame response) {
    Pending call = pending.remove(response.id());
    if (call != null) {
      call.callback().answered(response);
    }
  }

  @Override
  public void onError(Throwable cause) {
    onBroken.accept(cause);
  }

  @Override
  public void onCompleted() {
    onBroken.accept(new IOException("the peer ended the stream"));
  }
}
