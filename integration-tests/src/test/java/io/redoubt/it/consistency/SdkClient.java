package io.redoubt.it.consistency;

import com.google.common.base.Throwables;
import io.redoubt.client.AsyncCommands;
import io.redoubt.client.ListEnd;
import io.redoubt.client.Redoubt;
import io.redoubt.client.SetOptions;
import io.redoubt.client.Transaction;
import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.error.OutcomeUnknownException;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/** Uses the SDK's futures, which are ordered per key: each key is a lane. */
final class SdkClient implements Client {
  private final String name;
  private final Redoubt store;

  /** Begun by the last WATCH, for the COMMIT after it. */
  private Transaction<String, String> watching;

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
    String key = command.key();
    String token = command.token();
    List<String> both = List.of(key, command.twin());
    return switch (command.kind()) {
      case APPEND -> async.append(key, token).thenApply(Resp::integer);
      case EVAL_APPEND ->
          async.eval(Command.APPEND_SOURCE, both, token).thenApply(n -> Resp.integer(n.asLong()));
      case EVALSHA_APPEND ->
          async.eval(Command.APPEND_SCRIPT, both, token).thenApply(n -> Resp.integer(n.asLong()));
      case GET_LIST, GET_MORTAL -> async.get(key).thenApply(SdkClient::bulk);
      case APPEND_PAIR ->
          exec(
              store.transaction(),
              both,
              (queue, each) -> queue.append(each, token).thenApply(Resp::integer));
      case WATCH -> watch(key);
      case COMMIT ->
          exec(
              watching,
              both,
              (queue, each) -> queue.set(each, command.base() + token).thenApply(done -> Resp.OK));
      case GET_PAIR ->
          exec(
              store.transaction(),
              both,
              (queue, each) -> queue.get(each).thenApply(SdkClient::bulk));
      case SET_MORTAL ->
          async
              .set(key, token, SetOptions.expireIn(Command.LIFETIME))
              .thenApply(done -> done ? Resp.OK : Resp.NIL);
      case PUSH -> async.rpush(key, token).thenApply(Resp::integer);
      case POP ->
          async
              .blpop(Command.POP_TIMEOUT, key)
              .thenApply(
                  popped -> popped.map(p -> Resp.command(p.key(), p.item())).orElse(Resp.NIL));
      case MOVE ->
          async
              .blmove(Command.POP_TIMEOUT, key, command.twin(), ListEnd.LEFT, ListEnd.RIGHT)
              .thenApply(SdkClient::bulk);
      case READ_QUEUE -> throw new IllegalArgumentException("The final reads go over RESP");
    };
  }

  private CompletableFuture<Resp> watch(String key) {
    try {
      watching = store.transaction().watch(key);
    } catch (RedoubtException e) {
      return CompletableFuture.failedFuture(e);
    }
    return store.async().get(key).thenApply(SdkClient::bulk);
  }

  /** Runs a command on each key, and answers as EXEC would. */
  private static CompletableFuture<Resp> exec(
      Transaction<String, String> transaction,
      List<String> keys,
      BiFunction<AsyncCommands<String, String>, String, CompletableFuture<Resp>> command) {
    var replies = keys.stream().map(key -> command.apply(transaction.queue(), key)).toList();
    return transaction
        .execAsync()
        .thenApply(
            ran ->
                ran
                    ? Resp.array(replies.stream().map(CompletableFuture::join).toList())
                    : Resp.NIL);
  }

  private static Resp bulk(Optional<String> value) {
    return value.map(Resp::bulk).orElse(Resp.NIL);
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
