package io.redoubt.server.admin;

import static io.redoubt.server.command.Flag.ADMIN;
import static io.redoubt.server.command.Flag.FAST;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.NOSCRIPT;
import static io.redoubt.server.command.Flag.STALE;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.KeyRange;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows whose handler is a {@link Handler.OnNode}. To refuse, a handler throws a {@link
 * CommandException} or fails its future with one.
 */
public final class NodeCommands {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCommands.class);
  private static final Reply PONG = new Reply.Status("PONG");
  private static final Set<Flag> QUICK = Set.of(LOADING, STALE, FAST);
  private static final Set<Flag> OPERATOR = Set.of(ADMIN, NOSCRIPT, LOADING, STALE);

  private final Admin admin;

  public NodeCommands(Admin admin, NodeFacts facts, Supplier<ClientStatistics> statistics) {
    this.admin = admin;
  }

  public List<Command> rows() {
    return List.of(
        row("ping", -1, Set.of(FAST), "connection", atOnce(NodeCommands::ping)),
        row("echo", 2, QUICK, "connection", atOnce(args -> Reply.bulk(args.get(1)))),
        row("time", 1, QUICK, atOnce(args -> time())),
        row(
            "save",
            1,
            Set.of(ADMIN, NOSCRIPT),
            args -> admin.snapshot().thenApply(done -> Reply.OK)),
        row("bgsave", -1, Set.of(ADMIN, NOSCRIPT), atOnce(this::saveInBackground)),
        row("lastsave", 1, QUICK, atOnce(args -> Reply.of(admin.lastSnapshotSeconds()))),
        row("debug|digest", 2, OPERATOR, args -> admin.digest().thenApply(Reply.Status::new)));
  }

  private static Command row(String name, int arity, Set<Flag> flags, Handler.OnNode handler) {
    return row(name, arity, flags, "server", handler);
  }

  private static Command row(
      String name, int arity, Set<Flag> flags, String family, Handler.OnNode handler) {
    return new Command(name, arity, flags, KeyRange.NONE, family, handler, null);
  }

  private static Handler.OnNode atOnce(Function<Args, Reply> handler) {
    return args -> completedFuture(handler.apply(args));
  }

  private static Reply ping(Args args) {
    if (args.size() > 2) {
      throw CommandException.wrongArity("ping");
    }
    return args.size() == 1 ? PONG : Reply.bulk(args.get(1));
  }

  private static Reply time() {
    Instant now = Instant.now();
    return Reply.array(
        Reply.text(Long.toString(now.getEpochSecond())),
        Reply.text(Integer.toString(now.getNano() / 1000)));
  }

  private Reply saveInBackground(Args args) {
    if (args.size() > 2 || (args.size() == 2 && !args.get(1).is("schedule"))) {
      throw CommandException.syntax();
    }
    CompletableFuture<?> unused =
        admin
            .snapshot()
            .whenComplete(
                (done, failure) -> {
                  if (failure != null) {
                    LOG.warn("BGSAVE failed: {}", failure.getMessage());
                  }
                });
    return new Reply.Status("Background saving started");
  }
}
