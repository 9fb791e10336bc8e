package io.redoubt.server.admin;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Help;
import java.util.List;

/**
 * FUNCTION, for a store that holds no functions. Tools list and flush them as a matter of course.
 */
final class Functions {
  static final Reply HELP =
      Help.of(
          "FUNCTION",
          """
          FLUSH [ASYNC|SYNC]
              Succeeds with nothing to do, as functions cannot be loaded.
          LIST [LIBRARYNAME <pattern>] [WITHCODE]
              Always an empty list.
          """);

  /** The subcommands that cannot be answered without functions. */
  static final List<String> UNSUPPORTED =
      List.of("load", "delete", "dump", "restore", "kill", "stats");

  static final Reply REFUSAL =
      new Reply.Refusal("ERR functions are not supported; use EVAL or SCRIPT LOAD");

  private Functions() {}

  static Reply flush(Args args) {
    if (args.size() > 3) {
      throw CommandException.wrongArity("function|flush");
    }
    if (args.size() == 3 && !args.get(2).is("sync") && !args.get(2).is("async")) {
      throw new CommandException("ERR FUNCTION FLUSH only supports SYNC|ASYNC option");
    }
    return Reply.OK;
  }

  static Reply list(Args args) {
    for (int i = 2; i < args.size(); i++) {
      Bytes option = args.get(i);
      if (option.is("libraryname")) {
        if (++i == args.size()) {
          throw new CommandException("ERR library name argument was not given");
        }
      } else if (!option.is("withcode")) {
        throw new CommandException(
            "ERR Unknown argument " + CommandTable.echo(option, CommandTable.MAX_ECHOED_BYTES));
      }
    }
    return Reply.EMPTY_ARRAY;
  }
}
