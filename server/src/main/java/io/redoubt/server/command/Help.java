package io.redoubt.server.command;

import io.redoubt.proto.wire.Reply;
import java.util.stream.Stream;

/** The reply to a HELP subcommand. */
public final class Help {
  private Help() {}

  /** {@code subcommands} has a line for each, and under it an indented line that explains it. */
  public static Reply of(String command, String subcommands) {
    return Reply.array(
        Stream.of(command + " has these subcommands:", subcommands, "HELP", "    Show this list.")
            .flatMap(String::lines)
            .<Reply>map(Reply.Status::new)
            .toList());
  }
}
