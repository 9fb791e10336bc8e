package io.redoubt.it.consistency;

import com.google.common.base.Throwables;
import io.redoubt.client.AsyncCommands;
import io.redoubt.client.Redoubt;
import io.redoubt.client.SetOptions;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.error.OutcomeUnknownException;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Uses the SDK's futures, which are ordered per key: each key is a lane. */
final class SdkClient implements Client {
  private final String name;
  private final Redoubt store;

  SdkClient(String name, Redoubt store) {
    this.name = name;
    this.store = store;
  }

  @Override
  public List<Operation> run(List<Command> burst) {
    List<CompletableFuture<Operation>> sent = burst.stream().map(this::start).toList();
    return sent.stream().map(CompletableFuture::join).toList();
  }

  private CompletableFuture<Operation> start(Command command) {
    String lane = name + " " + command.key();
    long start = System.nanoTime();
    return send(command)
        .orTimeout(Poll.PATIENCE.toSeconds() / 2, TimeUnit.SECONDS)
        .exceptionally(SdkClient::asError)
        .thenApply(reply -> new Operation(lane, command, start, System.nanoTime(), reply));
  }

  private CompletableFuture<Resp> send(Command command) {
    AsyncCommands<String, String> async = store.async();
    return switch (command.kind()) {
      case APPEND -> async.append(command.key(), command.token()).thenApply(Resp::integer);
      case SET_MORTAL ->
          async
              .set(command.key(), command.token(), SetOptions.expireIn(Command.LIFETIME))
              .thenApply(done -> done ? Resp.OK : Resp.NIL);
      case GET_LIST, GET_MORTAL ->
          async.get(command.key()).thenApply(value -> value.map(Resp::bulk).orElse(Resp.NIL));
    };
  }

  private static Resp asError(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof NotAppliedException) {
        return Resp.error("CLUSTERDOWN " + cause.getMessage());
      }
      if (cause instanceof OutcomeUnknownException) {
        return Resp.error("UNCERTAIN " + cause.getMessage());
      }
    }
    return Resp.error(failure.toString());
  }

  @Override
  public void close() {
    store.close();
  }
}
