package io.redoubt.server.resp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.command.Blocking;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Parse;
import io.redoubt.server.shard.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * WAIT and WAITAOF. They start once the connection's earlier writes are acknowledged, and so synced
 * on a majority. One who asks for more waits until the other replicas have reported.
 *
 * @param withLocal whether this is WAITAOF
 */
record WaitCommand(Admin admin, boolean withLocal) implements OnConnection {
  private static final Executor LOOK_AGAIN =
      CompletableFuture.delayedExecutor(50, MILLISECONDS, Runnable::run);

  static List<Command> rows(Admin admin) {
    return List.of(
        ConnectionCommands.row("wait", 3, Set.of(), new WaitCommand(admin, false)),
        ConnectionCommands.row("waitaof", 4, Set.of(Flag.NOSCRIPT), new WaitCommand(admin, true)));
  }

  /** Answers at once, as it must inside a transaction. */
  @Override
  public Reply run(Session session, Args args) {
    var unused = delayMillis(args);
    return reply(admin.assuredReplicas());
  }

  /** How long the reply is held back, which is 0 if a majority is enough. It can refuse. */
  long delayMillis(Args args) {
    if (withLocal) {
      var unused = Parse.between(args.get(1), 0, 1);
    }
    long wanted = wanted(args);
    long given =
        Parse.integer(args.get(args.size() - 1), "ERR timeout is not an integer or out of range");
    long millis = Blocking.timeout(given, System.currentTimeMillis());
    return wanted <= admin.assuredReplicas() ? 0 : millis;
  }

  Store.Submitted answerLater(Args args, Consumer<Reply> onReply) {
    long wanted = wanted(args);
    AtomicInteger known = new AtomicInteger(admin.assuredReplicas());
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    var unused = over.thenRun(() -> onReply.accept(reply(known.get())));
    long millis = delayMillis(args);
    if (millis != Reply.Parked.FOR_EVER) {
      var unusedTimer = over.completeOnTimeout(false, millis, MILLISECONDS);
    }
    var unusedCount =
        admin
            .countReplicas()
            .thenAccept(
                count -> follow(() -> known.updateAndGet(old -> count.getAsInt()) >= wanted, over));
    return new Store.Submitted() {
      @Override
      public void stopWaiting() {
        over.complete(false);
      }

      @Override
      public boolean isParked() {
        return true;
      }
    };
  }

  private static void follow(BooleanSupplier isEnough, CompletableFuture<Boolean> over) {
    if (isEnough.getAsBoolean()) {
      over.complete(true);
    } else if (!over.isDone()) {
      LOOK_AGAIN.execute(() -> follow(isEnough, over));
    }
  }

  private long wanted(Args args) {
    return withLocal ? Parse.count(args.get(2)) : Parse.integer(args.get(1));
  }

  private Reply reply(int replicas) {
    return withLocal ? Reply.array(Reply.ONE, Reply.of(replicas)) : Reply.of(replicas);
  }
}
