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
import java.util.function.Consumer;

/**
 * WAIT and WAITAOF. They start once the connection's earlier writes are acknowledged, and so synced
 * on a majority. They claim no more than that: one who asks for more waits out the timeout.
 *
 * @param withLocal whether this is WAITAOF
 */
record WaitCommand(Admin admin, boolean withLocal) implements OnConnection {
  static List<Command> rows(Admin admin) {
    return List.of(
        ConnectionCommands.row("wait", 3, Set.of(), new WaitCommand(admin, false)),
        ConnectionCommands.row("waitaof", 4, Set.of(Flag.NOSCRIPT), new WaitCommand(admin, true)));
  }

  /** Answers at once, as it must inside a transaction. */
  @Override
  public Reply run(Session session, Args args) {
    var unused = delayMillis(args);
    return reply();
  }

  /** How long the reply is held back, which is 0 if a majority is enough. It can refuse. */
  long delayMillis(Args args) {
    if (withLocal) {
      var unused = Parse.between(args.get(1), 0, 1);
    }
    long wanted = withLocal ? Parse.count(args.get(2)) : Parse.integer(args.get(1));
    long given =
        Parse.integer(args.get(args.size() - 1), "ERR timeout is not an integer or out of range");
    long millis = Blocking.timeout(given, System.currentTimeMillis());
    return wanted <= admin.assuredReplicas() ? 0 : millis;
  }

  Store.Submitted answerLater(Args args, Consumer<Reply> onReply) {
    Reply reply = reply();
    CompletableFuture<Reply> answer = new CompletableFuture<>();
    var unused = answer.thenAccept(onReply);
    long millis = delayMillis(args);
    if (millis != Reply.Parked.FOR_EVER) {
      var unusedTimer = answer.completeOnTimeout(reply, millis, MILLISECONDS);
    }
    return new Store.Submitted() {
      @Override
      public void stopWaiting() {
        answer.complete(reply);
      }

      @Override
      public boolean isParked() {
        return true;
      }
    };
  }

  private Reply reply() {
    Reply replicas = Reply.of(admin.assuredReplicas());
    return withLocal ? Reply.array(Reply.ONE, replicas) : replicas;
  }
}
