package io.redoubt.server.grpc;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.redoubt.proto.v1.BatchRequest;
import io.redoubt.proto.v1.BatchResponse;
import io.redoubt.proto.v1.ExecuteRequest;
import io.redoubt.proto.v1.ExecuteResponse;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetClusterMapResponse;
import io.redoubt.proto.v1.GetNodeStatusRequest;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.StoreGrpc;
import io.redoubt.proto.v1.SubscribeRequest;
import io.redoubt.proto.v1.SubscribeResponse;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.metrics.Traffic;
import io.redoubt.server.pubsub.Broker;
import io.redoubt.server.shard.Line;
import io.redoubt.server.shard.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls of {@code store.proto}. Clients use them all; peers forward on the batch stream. */
public final class StoreService extends StoreGrpc.StoreImplBase {
  /** What an unanswered unary call is taken to hold besides its arguments. */
  private static final int CALL_OVERHEAD_BYTES = 4096;

  private static final int ARG_OVERHEAD_BYTES = 48;

  private final String self;
  private final Store store;
  private final Admin admin;
  private final CommandTable commands;
  private final IntFunction<@Nullable Line> replicas;
  private final Broker broker;
  private final TransitBudget budget = new TransitBudget(Runtime.getRuntime().maxMemory() / 6);

  /** {@code replicas} connects to this node's replica of a group, if it has one. */
  public StoreService(
      String self,
      Store store,
      Admin admin,
      List<Command> nodeCommands,
      IntFunction<@Nullable Line> replicas,
      Broker broker) {
    this.broker = broker;
    this.self = self;
    this.store = store;
    this.admin = admin;
    this.commands =
        new CommandTable(
            Stream.of(DataCommands.TABLE.rows(), nodeCommands, List.of(commandList()))
                .flatMap(List::stream)
                .toList());
    this.replicas = replicas;
  }

  /** Names what {@link #execute} takes, so that a shell can complete it. */
  private Command commandList() {
    Handler.OnNode names =
        args ->
            CompletableFuture.completedFuture(
                Reply.array(commands.rows().stream().map(Command::name).map(Reply::text).toList()));
    return new Command("command|list", 2, Set.of(), KeyRange.NONE, "server", names, null);
  }

  @Override
  public StreamObserver<BatchRequest> batches(StreamObserver<BatchResponse> responses) {
    return new BatchStream(responses, replicas, budget);
  }

  @Override
  public void execute(ExecuteRequest request, StreamObserver<ExecuteResponse> response) {
    if (request.getArgsCount() == 0 || request.getArgsCount() > Invocation.MAX_ARGS) {
      response.onError(
          invalid(
              "args needs 1 to "
                  + Invocation.MAX_ARGS
                  + " parts, starting with the command's name"));
      return;
    }
    if (Integer.compareUnsigned(request.getDatabase(), Invocation.DATABASES) >= 0) {
      response.onError(invalid("database must be from 0 to " + (Invocation.DATABASES - 1)));
      return;
    }
    int bytes =
        CALL_OVERHEAD_BYTES
            + request.getSerializedSize()
            + ARG_OVERHEAD_BYTES * request.getArgsCount();
    if (!budget.tryTake(bytes)) {
      respond(
          new Reply.Failure(Reply.Code.TRYAGAIN, "The node has no room for this call now"),
          response);
      return;
    }
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    ServerCallStreamObserver<?> call = (ServerCallStreamObserver<?>) response;
    call.setOnCancelHandler(() -> closed.complete(false));
    call.setOnCloseHandler(() -> closed.complete(true));
    Args args = Args.of(request.getArgsList().stream().map(Results::toBytes).toList());
    CompletableFuture<?> unused =
        run(request.getDatabase(), args, closed)
            .exceptionally(CommandException::replyFor)
            .thenAccept(
                reply -> {
                  budget.release(bytes);
                  respondWithinBudget(reply, response, closed);
                });
  }

  private void respondWithinBudget(
      Reply reply, StreamObserver<ExecuteResponse> response, CompletableFuture<?> closed) {
    long bytes = TransitBudget.chargeFor(reply);
    if (budget.tryTake(bytes)) {
      CompletableFuture<?> unused = closed.thenRun(() -> budget.release(bytes));
      respond(reply, response);
    } else {
      respond(
          new Reply.Failure(Reply.Code.UNCERTAIN, "The node has no room for the reply now"),
          response);
    }
  }

  private CompletableFuture<Reply> run(int database, Args args, CompletableFuture<?> closed) {
    try {
      Command command = commands.lookup(args);
      Traffic.Meter meter = admin.activity().grpc().of(command);
      meter.commands().increment();
      long startNanos = System.nanoTime();
      return dispatch(command, database, args, closed)
          .whenComplete(
              (reply, failure) -> {
                if (!command.mayWait(args)) {
                  timed(meter, args, System.nanoTime() - startNanos);
                }
              });
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void timed(Traffic.Meter meter, Args args, long nanos) {
    meter.latency().add(nanos, 1);
    if (admin.activity().slowLog().isSlow(nanos)) {
      admin.activity().slowLog().add(args, nanos, MeteredLine.CLIENT_ADDRESS, "");
    }
  }

  private CompletableFuture<Reply> dispatch(
      Command command, int database, Args args, CompletableFuture<?> closed) {
    if (command.handler() instanceof Handler.OnNode handler) {
      return handler.run(args);
    }
    if (command.gather() != null) {
      return store.gather(command, database, args);
    }
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    Store.Submitted submitted =
        store.submit(store.newLane(), command, database, args, reply::complete);
    CompletableFuture<?> unused = closed.thenRun(submitted::stopWaiting);
    return reply;
  }

  private static void respond(Reply reply, StreamObserver<ExecuteResponse> response) {
    complete(response, ExecuteResponse.newBuilder().setResult(Results.toResult(reply)).build());
  }

  @Override
  public void subscribe(SubscribeRequest request, StreamObserver<SubscribeResponse> responses) {
    SubscribeCall.start(broker, request, responses);
  }

  @Override
  public void getClusterMap(
      GetClusterMapRequest request, StreamObserver<GetClusterMapResponse> response) {
    complete(
        response,
        GetClusterMapResponse.newBuilder().setMap(admin.map()).setAnsweredBy(self).build());
  }

  @Override
  public void getNodeStatus(
      GetNodeStatusRequest request, StreamObserver<GetNodeStatusResponse> response) {
    complete(response, admin.status());
  }

  private static <T> void complete(StreamObserver<T> response, T message) {
    response.onNext(message);
    response.onCompleted();
  }

  private static StatusRuntimeException invalid(String reason) {
    return Status.INVALID_ARGUMENT.withDescription(reason).asRuntimeException();
  }
}
