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
import io.redoubt.server.command.Help;
import io.redoubt.server.command.KeyRange;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The rows whose handler is a {@link Handler.OnNode}. To refuse, a handler throws a {@link
 * CommandException} or fails its future with one.
 */
public final class NodeCommands {
  private static final Reply PONG = new Reply.Status("PONG");
  private static final Set<Flag> ANY_TIME = Set.of(LOADING, STALE);
  private static final Set<Flag> QUICK = Set.of(LOADING, STALE, FAST);
  private static final Set<Flag> SCRIPTING = Set.of(NOSCRIPT);
  private static final Set<Flag> WATCHER = Set.of(ADMIN, LOADING, STALE);
  private static final Set<Flag> OPERATOR = Set.of(ADMIN, NOSCRIPT, LOADING, STALE);

  private static final Reply DEBUG_HELP =
      Help.of(
          "DEBUG",
          """
          DIGEST
              Sum up the data of this node's replicas in 40 hex digits.
          """);

  private final Admin admin;
  private final Config config;
  private final Saves saves;
  private final Info info;
  private final SlowLogCommands slow;

  public NodeCommands(Admin admin, NodeFacts facts, Supplier<ClientStatistics> statistics) {
    this.admin = admin;
    config = new Config(admin, facts);
    saves = new Saves(admin);
    slow = new SlowLogCommands(admin.activity().slowLog());
    info = new Info(admin, facts, statistics, saves);
  }

  public List<Command> rows() {
    Stream<Command> unsupported =
        Functions.UNSUPPORTED.stream()
            .map(
                name ->
                    row(
                        "function|" + name,
                        -2,
                        SCRIPTING,
                        "scripting",
                        atOnce(args -> Functions.REFUSAL)));
    return Stream.concat(supported().stream(), unsupported).toList();
  }

  private List<Command> supported() {
    return List.of(
        row("ping", -1, Set.of(FAST), "connection", atOnce(NodeCommands::ping)),
        row("echo", 2, QUICK, "connection", atOnce(args -> Reply.bulk(args.get(1)))),
        row("time", 1, QUICK, atOnce(args -> time())),
        row("info", -1, ANY_TIME, info::report),
        row("config|get", -3, OPERATOR, config::get),
        row("config|set", -4, OPERATOR, config::set),
        row("config|resetstat", 2, OPERATOR, atOnce(args -> info.resetStatistics())),
        row("config|rewrite", 2, OPERATOR, atOnce(args -> Reply.OK)),
        row("config|help", 2, ANY_TIME, atOnce(args -> Config.HELP)),
        row("slowlog|get", -2, WATCHER, atOnce(slow::get)),
        row("slowlog|len", 2, WATCHER, atOnce(args -> Reply.of(slow.log().length()))),
        row("slowlog|reset", 2, WATCHER, atOnce(args -> slow.reset())),
        row("slowlog|help", 2, ANY_TIME, atOnce(args -> SlowLogCommands.HELP)),
        row("function|flush", -2, SCRIPTING, "scripting", atOnce(Functions::flush)),
        row("function|list", -2, SCRIPTING, "scripting", atOnce(Functions::list)),
        row("function|help", 2, ANY_TIME, "scripting", atOnce(args -> Functions.HELP)),
        row("save", 1, Set.of(ADMIN, NOSCRIPT), args -> saves.save()),
        row("bgsave", -1, Set.of(ADMIN, NOSCRIPT), atOnce(saves::saveInBackground)),
        row("lastsave", 1, QUICK, atOnce(args -> Reply.of(admin.lastSnapshotSeconds()))),
        row("debug|digest", 2, OPERATOR, args -> admin.digest().thenApply(Reply.Status::new)),
        row("debug|help", 2, ANY_TIME, atOnce(args -> DEBUG_HELP)));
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
}
