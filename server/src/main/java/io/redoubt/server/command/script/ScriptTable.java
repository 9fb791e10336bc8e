package io.redoubt.server.command.script;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Handler;
import io.redoubt.server.command.KeyRange;
import java.util.List;
import java.util.stream.Stream;

/**
 * The commands that a script can name: the data commands, and a few that nodes answer otherwise.
 */
final class ScriptTable {
  private static final Family SERVER = new Family("server");
  private static final Reply PONG = new Reply.Status("PONG");

  /** They concern one connection or one node, and a script runs on every replica. */
  private static final List<String> FORBIDDEN =
      List.of(
          "auth",
          "bgrewriteaof",
          "bgsave",
          "client",
          "cluster",
          "command",
          "config",
          "debug",
          "discard",
          "exec",
          "function",
          "hello",
          "info",
          "lastsave",
          "multi",
          "psubscribe",
          "pubsub",
          "punsubscribe",
          "quit",
          "reset",
          "role",
          "save",
          "shutdown",
          "ssubscribe",
          "subscribe",
          "sunsubscribe",
          "unsubscribe",
          "unwatch",
          "waitaof",
          "watch");

  private static final CommandTable TABLE =
      new CommandTable(
          Stream.concat(
                  DataCommands.INNER.rows().stream(),
                  Stream.of(
                      row("ping", atLeast(1), ScriptTable::ping),
                      row("echo", exactly(2), (context, args) -> Reply.bulk(args.get(1))),
                      row("time", exactly(1), (context, args) -> time(context.now())),
                      // A script runs before anything that it wrote is known to be replicated.
                      row("wait", exactly(3), (context, args) -> Reply.ZERO),
                      // The bridge keeps the script's database.
                      row("select", exactly(2), (context, args) -> Reply.OK)))
              .toList());

  private ScriptTable() {}

  /** Throws {@link CommandException} if the name is unknown or the arity is wrong. */
  static Command lookup(Args args) {
    Command command = TABLE.find(args);
    if (command == null) {
      throw isKnown(args)
          ? notAllowed()
          : new CommandException("ERR Unknown Redis command called from script");
    }
    if (!command.accepts(args.size())) {
      throw new CommandException("ERR Wrong number of args calling Redis command from script");
    }
    return command;
  }

  static boolean isKnown(Args args) {
    return TABLE.find(args) != null || FORBIDDEN.stream().anyMatch(args.get(0)::is);
  }

  static CommandException notAllowed() {
    return new CommandException("ERR This Redis command is not allowed from script");
  }

  private static Command row(String name, int arity, Handler.OnData handler) {
    return SERVER.read(name, arity, KeyRange.NONE, handler, Flag.FAST);
  }

  private static Reply ping(Context context, Args args) {
    if (args.size() > 2) {
      throw CommandException.wrongArity("ping");
    }
    return args.size() == 1 ? PONG : Reply.bulk(args.get(1));
  }

  private static Reply time(long millis) {
    return Reply.array(
        Reply.bulk(Bytes.decimal(millis / 1000)), Reply.bulk(Bytes.decimal(millis % 1000 * 1000)));
  }
}
