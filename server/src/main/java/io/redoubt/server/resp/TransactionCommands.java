package io.redoubt.server.resp;

import static io.redoubt.server.command.Flag.ALLOW_BUSY;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.NOSCRIPT;
import static io.redoubt.server.command.Flag.STALE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.block.BlockCommands;
import io.redoubt.server.shard.Store;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * MULTI and its kin. A block's data commands run in their group at one instant. Its other commands,
 * such as SELECT or INFO, run on this node just after, and their replies are put in their places.
 */
final class TransactionCommands {
  static final String EXEC = "exec";

  private static final Set<Flag> AT_ONCE = Set.of(NOSCRIPT, LOADING, STALE, FAST, ALLOW_BUSY);
  private static final Set<Flag> ALONE = Set.of(NOSCRIPT, LOADING, STALE);

  private final Store store;

  /** The group has bounded its replies, and this bounds those that the node adds. */
  private static final class Replies {
    private static final long MAX_OWN_BYTES = 4 << 20;

    final List<Reply> all = new ArrayList<>();
    private long ownBytes;

    void addOwn(Reply reply) {
      long weight = Reply.weigh(reply);
      ownBytes += weight;
      all.add(
          ownBytes > MAX_OWN_BYTES && weight > BlockCommands.SMALL_REPLY_BYTES
              ? BlockCommands.DROPPED
              : reply);
    }
  }

  TransactionCommands(Store store) {
    this.store = store;
  }

  List<Command> rows() {
    return List.of(
        row("multi", 1, AT_ONCE, KeyRange.NONE, (OnConnection) TransactionCommands::multi),
        row("discard", 1, AT_ONCE, KeyRange.NONE, (OnConnection) TransactionCommands::discard),
        row("unwatch", 1, AT_ONCE, KeyRange.NONE, (OnConnection) TransactionCommands::unwatch),
        row("watch", -2, ALONE, KeyRange.ALL, (OnConnectionLater) this::watch),
        row(EXEC, 1, ALONE, KeyRange.NONE, (OnConnectionLater) this::exec));
  }

  private static Command row(
      String name, int arity, Set<Flag> flags, KeyRange keys, Handler handler) {
    return new Command(name, arity, flags, keys, "transactions", handler, null);
  }

  private static Reply multi(Session session, Args args) {
    if (session.transaction.isOpen()) {
      return new Reply.Refusal("ERR MULTI calls can not be nested");
    }
    session.transaction.begin(session.database);
    return Reply.OK;
  }

  private static Reply discard(Session session, Args args) {
    if (!session.transaction.isOpen()) {
      return new Reply.Refusal("ERR DISCARD without MULTI");
    }
    return unwatch(session, args);
  }

  private static Reply unwatch(Session session, Args args) {
    session.transaction.reset();
    return Reply.OK;
  }

  private CompletableFuture<Reply> watch(Session session, Args args) {
    Transaction transaction = session.transaction;
    if (transaction.isOpen()) {
      return completedFuture(new Reply.Refusal("ERR WATCH inside MULTI is not allowed"));
    }
    int database = session.database;
    List<Bytes> keys =
        args.from(1).stream().filter(key -> transaction.watch(database, key)).toList();
    Lane lane = store.newLane();
    Bytes name = Bytes.utf8(BlockCommands.WATCH.name());
    List<CompletableFuture<Reply>> stamps =
        keys.stream()
            .map(key -> submit(lane, BlockCommands.WATCH, database, Args.of(name, key)))
            .toList();
    return CompletableFuture.allOf(stamps.toArray(CompletableFuture<?>[]::new))
        .thenApplyAsync(
            all -> {
              for (int i = 0; i < keys.size(); i++) {
                if (!(stamps.get(i).join() instanceof Reply.Int stamp)) {
                  return asNotApplied(stamps.get(i).join());
                }
                transaction.stamp(database, keys.get(i), stamp.value());
              }
              return Reply.OK;
            },
            session.loop());
  }

  /** Whether or not the group took a watch, nobody can tell. */
  private static Reply asNotApplied(Reply error) {
    return error instanceof Reply.Failure
        ? new Reply.Failure(Reply.Code.CLUSTERDOWN, "No leader took the watch, so EXEC will abort")
        : error;
  }

  private CompletableFuture<Reply> exec(Session session, Args args) {
    Transaction transaction = session.transaction;
    if (!transaction.isOpen()) {
      return completedFuture(new Reply.Refusal("ERR EXEC without MULTI"));
    }
    boolean refused = transaction.hasRefusedCommand();
    Transaction.Taken taken = transaction.take();
    if (refused) {
      return completedFuture(
          new Reply.Refusal("EXECABORT Transaction discarded because of previous errors."));
    }
    Block block = taken.block();
    CompletableFuture<Reply> inGroup =
        block.members().isEmpty() && block.watches().isEmpty()
            ? completedFuture(Reply.EMPTY_ARRAY)
            : submit(store.newLane(), BlockCommands.EXEC, session.database, block.toArgs());
    return inGroup.thenComposeAsync(
        reply ->
            reply instanceof Reply.Aggregate replies
                ? runRest(
                    session, taken.commands().iterator(), replies.items().iterator(), new Replies())
                : completedFuture(reply),
        session.loop());
  }

  private static CompletableFuture<Reply> runRest(
      Session session,
      Iterator<Transaction.Queued> commands,
      Iterator<Reply> fromGroup,
      Replies replies) {
    while (commands.hasNext()) {
      Transaction.Queued next = commands.next();
      CompletableFuture<Reply> reply =
          next.runsInGroup()
              ? completedFuture(fromGroup.next())
              : runHere(session, next).exceptionally(CommandException::replyFor);
      if (!reply.isDone()) {
        return reply.thenComposeAsync(
            late -> {
              replies.addOwn(late);
              return runRest(session, commands, fromGroup, replies);
            },
            session.loop());
      }
      if (next.runsInGroup()) {
        replies.all.add(reply.join());
      } else {
        replies.addOwn(reply.join());
      }
    }
    return completedFuture(Reply.array(replies.all));
  }

  private static CompletableFuture<Reply> runHere(Session session, Transaction.Queued queued) {
    Handler handler = queued.command().handler();
    try {
      if (handler instanceof OnConnection onConnection) {
        return completedFuture(onConnection.run(session, queued.args()));
      }
      if (handler instanceof OnConnectionLater later) {
        return later.run(session, queued.args());
      }
      return ((Handler.OnNode) handler).run(queued.args());
    } catch (CommandException refusal) {
      return completedFuture(refusal.reply());
    }
  }

  private CompletableFuture<Reply> submit(Lane lane, Command command, int database, Args args) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    store.submit(lane, command, database, args, reply::complete);
    return reply;
  }
}
