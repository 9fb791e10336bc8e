package io.redoubt.server.command;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Reply;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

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

  public static CommandException crossesGroups(String command) {
    return new CommandException(
        "ERR the keys of '"
            + command
            + "' are in different groups; give them a common hash tag, as in {user}:a and {user}:b");
  }

  public static CommandException concernsEveryGroup(String command, String caller) {
    return new CommandException(
        "ERR '" + command + "' concerns every group, so " + caller + " cannot run it");
  }

  public static CommandException discardsTransaction(CommandException reason) {
    return new CommandException(
        "EXECABORT Transaction discarded because of: "
            + requireNonNull(reason.getMessage()).replaceFirst("^ERR ", ""));
  }

  public static CommandException outOfMemory() {
    return new CommandException("OOM command not allowed when used memory > 'maxmemory'.");
  }

  /** The reply for a command whose future failed. */
  public static Reply replyFor(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    if (cause instanceof CommandException refusal) {
      return refusal.reply();
    }
    LoggerFactory.getLogger(CommandException.class).error("A command failed", failure);
    return new Reply.Failure(Reply.Code.UNCERTAIN, "internal error; see the server's log");
  }

  public Reply reply() {
    return new Reply.Refusal(requireNonNull(getMessage()));
  }
}
