package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Attributes;
import io.grpc.CallOptions;
import io.grpc.ClientStreamTracer;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.redoubt.client.internal.routing.Members;
import io.redoubt.client.internal.routing.Unary;
import io.redoubt.proto.v1.ExecuteRequest;
import io.redoubt.proto.v1.ExecuteResponse;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Consumer;

/**
 * Commands that any node runs for us, through the unary call. I/O thread only.
 *
 * <p>No session covers them, so a write is repeated only if it never left this process. A read is
 * repeated after any failure, and also when its node is slow, with more patience each time.
 */
final class NodeCalls {
  private static final long RETRY_PAUSE_MILLIS = 50;
  private static final long FIRST_READ_PATIENCE_NANOS = SECONDS.toNanos(1);

  /** With these a node turns a request away before it runs the command. */
  static final Set<Status.Code> REJECTIONS =
      EnumSet.of(
          Status.Code.UNAUTHENTICATED,
          Status.Code.INVALID_ARGUMENT,
          Status.Code.RESOURCE_EXHAUSTED);

  private static final Set<String> PUBLISHING = Set.of("PUBLISH", "SPUBLISH");

  private final Members members;
  private final ScheduledExecutorService io;
  private final Set<NodeCall> unanswered = new HashSet<>();

  /** For each channel, the newest message that has no answer yet. */
  private final Map<Bytes, NodeCall> lastPublished = new HashMap<>();

  private boolean closed;

  NodeCalls(Members members, ScheduledExecutorService io) {
    this.members = members;
    this.io = io;
  }

  void start(int database, Command<?> command, long timeoutNanos, Consumer<Reply> onReply) {
    ExecuteRequest.Builder request = ExecuteRequest.newBuilder().setDatabase(database);
    for (int i = 0; i < command.args().size(); i++) {
      request.addArgs(Results.toByteString(command.args().get(i)));
    }
    NodeCall call = new NodeCall(request.build(), command.writes(), timeoutNanos, onReply);
    unanswered.add(call);
    if (closed) {
      call.giveUp(Dispatcher.CLOSED);
    } else if (PUBLISHING.contains(command.name())) {
      publishInTurn(command.args().get(1), call);
    } else {
      call.findNode();
    }
  }

  /** Calls can overtake each other, so a message waits for the one before it on its channel. */
  private void publishInTurn(Bytes channel, NodeCall call) {
    NodeCall before = lastPublished.put(channel, call);
    var unused = call.finished.thenRun(() -> lastPublished.remove(channel, call));
    if (before == null) {
      call.findNode();
    } else {
      unused = before.finished.thenRun(call::findNode);
    }
  }

  void close() {
    closed = true;
    List.copyOf(unanswered).forEach(call -> call.giveUp(Dispatcher.CLOSED));
  }

  private final class NodeCall {
    private final ExecuteRequest request;
    private final boolean writes;
    private final Consumer<Reply> onReply;
    private final ScheduledFuture<?> deadline;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private long patienceNanos;
    private boolean inFlight;

    NodeCall(ExecuteRequest request, boolean writes, long timeoutNanos, Consumer<Reply> onReply) {
      this.request = request;
      this.writes = writes;
      this.onReply = onReply;
      this.patienceNanos = writes ? timeoutNanos : FIRST_READ_PATIENCE_NANOS;
      this.deadline =
          io.schedule(() -> giveUp("No node answered in time"), timeoutNanos, NANOSECONDS);
    }

    void findNode() {
      if (!closed && unanswered.contains(this)) {
        var unused =
            members
                .liveNode()
                .whenComplete(
                    (node, failure) -> {
                      if (failure != null) {
                        retry();
                      } else if (unanswered.contains(this)) {
                        send(node);
                      }
                    });
      }
    }

    private void send(ManagedChannel node) {
      Departure departure = new Departure();
      CallOptions options =
          CallOptions.DEFAULT
              .withExecutor(io)
              .withDeadlineAfter(patienceNanos, NANOSECONDS)
              .withStreamTracerFactory(departure);
      Unary<ExecuteResponse> response = new Unary<>();
      inFlight = true;
      ClientCalls.asyncUnaryCall(
          node.newCall(StoreGrpc.getExecuteMethod(), options), request, response);
      var unused =
          response
              .thenApply(answer -> Results.toReply(answer.getResult()))
              .whenComplete(
                  (reply, failure) -> {
                    if (failure == null) {
                      finish(reply);
                    } else {
                      failed(Status.fromThrowable(failure), departure.happened);
                    }
                  });
    }

    private void failed(Status status, boolean departed) {
      boolean rejected = REJECTIONS.contains(status.getCode());
      inFlight = departed && !rejected;
      if (rejected || (writes && departed)) {
        members.doubtLiveNode();
        giveUp("The call to a node failed (" + Members.describe(status) + ")");
        return;
      }
      if (status.getCode() == Status.Code.DEADLINE_EXCEEDED) {
        patienceNanos *= 2;
      }
      retry();
    }

    private void retry() {
      if (unanswered.contains(this)) {
        members.doubtLiveNode();
        var unused = io.schedule(this::findNode, RETRY_PAUSE_MILLIS, MILLISECONDS);
      }
    }

    void giveUp(String reason) {
      finish(new Reply.Failure(inFlight ? Reply.Code.UNCERTAIN : Reply.Code.CLUSTERDOWN, reason));
    }

    private void finish(Reply reply) {
      if (unanswered.remove(this)) {
        deadline.cancel(false);
        onReply.accept(reply);
        finished.complete(true);
      }
    }
  }

  /** Notes whether a call ever got a connection. If not, no node has seen it. */
  private static final class Departure extends ClientStreamTracer.Factory {
    volatile boolean happened;

    @Override
    public ClientStreamTracer newClientStreamTracer(
        ClientStreamTracer.StreamInfo info, Metadata headers) {
      return new ClientStreamTracer() {
        @Override
        public void streamCreated(Attributes transport, Metadata sent) {
          happened = true;
        }
      };
    }
  }
}
