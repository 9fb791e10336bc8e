package io.redoubt.server.machine;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.DataCommands;
import io.redoubt.server.command.key.DatabaseCommands;
import io.redoubt.server.keyspace.AheadOfLogException;
import io.redoubt.server.keyspace.Keyspace;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one command in a group, and turns every way it can fail into a reply. */
final class Runner {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  static final CommandTable COMMANDS =
      new CommandTable(
          Stream.of(
                  DataCommands.TABLE.rows(),
                  DatabaseCommands.SLOT_ROWS,
                  BackupCommands.ROWS,
                  List.of(GroupReport.COMMAND))
              .flatMap(List::stream)
              .toList());

  private Runner() {}

  /** Call it before each command of a batch. */
  static void prefetch(Keyspace keyspace, List<Invocation> commands, int next) {
    if (next % Keyspace.PREFETCH_COMMANDS == 0) {
      keyspace.prefetch(commands, next);
    }
  }

  static Reply run(Context context, int database, Args args) {
    try {
      return run(context, COMMANDS.lookup(args), database, args);
    } catch (CommandException refusal) {
      return refusal.reply();
    }
  }

  static Reply run(Context context, Command command, int database, Args args) {
    try {
      return context.run(command, database, args);
    } catch (AheadOfLogException e) {
      throw e;
    } catch (RuntimeException bug) {
      // Every replica meets the same exception, also at each replay, so stopping would stop all.
      // An Error, such as running out of memory, is this replica's alone, and does stop it.
      LOG.error("The command '{}' failed", command.name(), bug);
      return new Reply.Refusal(
          "ERR internal error in '" + command.name() + "'; see the server's log");
    }
  }
}
