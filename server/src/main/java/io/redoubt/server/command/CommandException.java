package io.redoubt.server.command;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Reply;

/** Refuses a command. The message is the error reply, in Redis's words. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** {@code reply} starts with a code such as ERR. Put in a client's bytes by {@code latin1()}. */
  public CommandException(String reply) {
    super(reply, null, false, false);
  }

  public static CommandException syntax() {
    return new CommandException("ERR syntax error");
  }

  public static CommandException wrongArity(String command) {
    return new CommandException("ERR wrong number of arguments for '" + command + "' command");
  }

  public static CommandException outOfMemory() {
    return new CommandException("OOM command not allowed when used memory > 'maxmemory'.");
  }

  public Reply reply() {
    return new Reply.Refusal(requireNonNull(getMessage()));
  }
}
