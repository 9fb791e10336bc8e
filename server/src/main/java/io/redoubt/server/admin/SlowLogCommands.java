package io.redoubt.server.admin;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Help;
import io.redoubt.server.command.Parse;
import io.redoubt.server.metrics.SlowLog;

/** The subcommands of SLOWLOG. */
record SlowLogCommands(SlowLog log) {
  static final Reply HELP =
      Help.of(
          "SLOWLOG",
          """
          GET [<count>]
              Show this node's newest slow commands: 10 by default, all for -1. Each has an id,
              a Unix time, microseconds, its arguments, and the client's address and name.
          LEN
              Count the entries.
          RESET
              Remove the entries.
          """);

  private static final int DEFAULT_COUNT = 10;

  Reply get(Args args) {
    if (args.size() > 3) {
      throw new CommandException(
          "ERR unknown subcommand or wrong number of arguments for '%s'. Try SLOWLOG HELP."
              .formatted(args.get(1).latin1()));
    }
    long count =
        args.size() == 2
            ? DEFAULT_COUNT
            : Parse.integerIn(
                args.get(2), -1, Long.MAX_VALUE, "ERR count should be greater than or equal to -1");
    return Reply.array(log.newest(count < 0 ? Long.MAX_VALUE : count));
  }

  Reply reset() {
    log.clear();
    return Reply.OK;
  }
}
