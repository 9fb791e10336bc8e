package io.redoubt.server.machine;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import java.util.List;

/** A group's part in backup and restore. Only state machines have these rows. */
public final class BackupCommands {
  /** Given a backup's id, pauses clients' writes. */
  public static final String PAUSE = "redoubt.pause";

  /** Given that id, ends the pause, and answers OK; or nil if it was over. */
  public static final String CAPTURE = "redoubt.capture";

  /** Given a token, puts all later tokens above it. */
  public static final String RAISE_TOKENS = "redoubt.raisetokens";

  /** Clients that hold tokens as doubles need them below 2^53, with room to go on. */
  private static final long MAX_TOKEN_FLOOR = 1L << 52;

  static final Reply PAUSED =
      new Reply.Failure(Reply.Code.TRYAGAIN, "Writes are paused for a backup");

  private static final Family BACKUP = new Family("backup");

  static final List<Command> ROWS =
      List.of(
          BACKUP.write(PAUSE, 2, KeyRange.NONE, BackupCommands::pause),
          BACKUP.write(CAPTURE, 2, KeyRange.NONE, BackupCommands::capture),
          BACKUP.write(RAISE_TOKENS, 2, KeyRange.NONE, BackupCommands::raiseTokens));

  private BackupCommands() {}

  /** Holds are in no backup, so locks go on working through a pause. */
  static boolean waitsOutPause(Args args) {
    Command command = Runner.COMMANDS.find(args);
    if (command == null || !command.is(Flag.WRITE) || command.family().equals(BACKUP.name())) {
      return false;
    }
    return !command.family().equals("lock") || command.name().equals("lock.exec");
  }

  private static Reply pause(Context context, Args args) {
    context.state().pause().start(Parse.integer(args.get(1)));
    return Reply.OK;
  }

  private static Reply capture(Context context, Args args) {
    boolean inTime = context.state().pause().capture(Parse.integer(args.get(1)));
    return inTime ? Reply.OK : Reply.NIL;
  }

  private static Reply raiseTokens(Context context, Args args) {
    long floor = Parse.integer(args.get(1));
    if (floor > MAX_TOKEN_FLOOR) {
      throw new CommandException("ERR tokens cannot be raised above " + MAX_TOKEN_FLOOR);
    }
    context.state().locks().raiseTokensAbove(floor);
    return Reply.OK;
  }
}
