package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.internal.routing.Members;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.v1.SubscribeRequest;
import io.redoubt.proto.v1.SubscribeResponse;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one Subscribe call open, on whichever node answers. The next response is asked for only
 * when the listener is through with the last, so a slow listener takes no memory here.
 *
 * <p>Any thread may call it. Its calls are started and followed on the I/O thread.
 */
public final class Feed {
  private static final long RETRY_PAUSE_MILLIS = 100;

  /** For a node to confirm the subscription, before another is tried. */
  private static final long PATIENCE_MILLIS = 3000;

  private final Members members;
  private final ScheduledExecutorService io;
  private final Executor inOrder;
  private final SubscribeRequest request;
  private final Consumer<SubscribeResponse.Message> onMessage;
  private final Runnable onGap;
  private final CompletableFuture<Boolean> inForce = new CompletableFuture<>();
  private @Nullable ClientCall<SubscribeRequest, SubscribeResponse> call;

  /** Completes when the feed is closed. */
  final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  Feed(
      Members members,
      ScheduledExecutorService io,
      Executor workers,
      SubscribeRequest request,
      Consumer<SubscribeResponse.Message> onMessage,
      Runnable onGap) {
    this.members = members;
    this.io = io;
    this.inOrder = MoreExecutors.newSequentialExecutor(workers);
    this.request = request;
    this.onMessage = onMessage;
    this.onGap = onGap;
  }

  /** Returns when the subscription is in force; otherwise it closes the feed and throws. */
  void open(long timeoutNanos) {
    onIoThread(this::findNode);
    try {
      inForce.get(timeoutNanos, NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw giveUp("The thread was interrupted while it waited");
    } catch (TimeoutException e) {
      throw giveUp("No node answered in time");
    } catch (ExecutionException e) {
      Status status = Status.fromThrowable(e);
      String reason = String.valueOf(status.getDescription());
      NotAppliedException notApplied = giveUp(reason);
      throw status.getCode() == Status.Code.INVALID_ARGUMENT
          ? new CommandRefusedException(reason)
          : notApplied;
    }
  }

  public synchronized void close() {
    onIoThread(
        () -> {
          if (call != null) {
            call.cancel("closed", null);
          }
        });
    closed.complete(true);
    inForce.completeExceptionally(
        Status.CANCELLED.withDescription(Dispatcher.CLOSED).asException());
  }

  private NotAppliedException giveUp(String reason) {
    close();
    return new NotAppliedException("SUBSCRIBE", reason);
  }

  /** The client closes its feeds before it stops the thread. */
  private synchronized void onIoThread(Runnable task) {
    if (!closed.isDone()) {
      io.execute(task);
    }
  }

  private void findNode() {
    var unused =
        members
            .liveNode()
            .whenComplete(
                (node, failure) -> {
                  if (failure == null) {
                    start(node);
                  } else {
                    retry();
                  }
                });
  }

  private synchronized void retry() {
    if (!closed.isDone()) {
      members.doubtLiveNode();
      var unused = io.schedule(this::findNode, RETRY_PAUSE_MILLIS, MILLISECONDS);
    }
  }

  private synchronized void start(ManagedChannel node) {
    if (closed.isDone()) {
      return;
    }
    ClientCall<SubscribeRequest, SubscribeResponse> started =
        node.newCall(StoreGrpc.getSubscribeMethod(), CallOptions.DEFAULT.withExecutor(io));
    call = started;
    Attempt attempt = new Attempt(started);
    started.start(attempt, new Metadata());
    started.sendMessage(request);
    started.halfClose();
    started.request(1);
    var unused = io.schedule(attempt::endUnlessConfirmed, PATIENCE_MILLIS, MILLISECONDS);
  }

  private void tell(Runnable news) {
    inOrder.execute(
        () -> {
          if (!closed.isDone()) {
            try {
              news.run();
            } catch (Error e) {
              // It would stop the executor, and with it the subscription.
              throw new IllegalStateException("A subscription's listener failed", e);
            }
          }
        });
  }

  private final class Attempt extends ClientCall.Listener<SubscribeResponse> {
    private final ClientCall<?, ?> own;
    private boolean confirmed;

    Attempt(ClientCall<?, ?> own) {
      this.own = own;
    }

    @Override
    public void onMessage(SubscribeResponse response) {
      if (!confirmed && !inForce.complete(true)) {
        tell(onGap);
      }
      confirmed = true;
      response.getMessagesList().forEach(message -> tell(() -> onMessage.accept(message)));
      tell(() -> onIoThread(() -> own.request(1)));
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      boolean refusedAtFirst =
          NodeCalls.REJECTIONS.contains(status.getCode())
              && inForce.completeExceptionally(status.asException());
      if (!refusedAtFirst) {
        retry();
      }
    }

    void endUnlessConfirmed() {
      if (!confirmed) {
        own.cancel("no answer", null);
      }
    }
  }
}
