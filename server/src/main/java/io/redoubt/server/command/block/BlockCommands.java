package io.redoubt.server.command.block;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.command.KeyRange;
import java.util.List;

/** What WATCH and EXEC become on their way to a group. A node or the SDK gathers the block. */
public final class BlockCommands {
  /** Watched keys may take this part of a group's memory. */
  private static final int WATCH_SHARE = 64;

  private static final Family TRANSACTIONS = new Family("tx");

  /** A reply up to this weight is never dropped. */
  public static final long SMALL_REPLY_BYTES = 160;

  public static final Reply DROPPED =
      new Reply.Refusal("ERR the command ran, but the transaction's replies take too much memory");

  public static final Command WATCH =
      TRANSACTIONS.write(
          "tx.watch", exactly(2), KeyRange.FIRST, BlockCommands::watch, Flag.NOSCRIPT, Flag.FAST);
  public static final Command EXEC =
      TRANSACTIONS.write(
          "tx.exec", atLeast(3), KeyRange.COUNTED, BlockCommands::exec, Flag.NOSCRIPT);
  public static final List<Command> ROWS = List.of(WATCH, EXEC);

  private BlockCommands() {}

  private static Reply watch(Context context, Args args) {
    // A key that is already past its deadline goes now, and so does not spoil the watch later.
    context.db().contains(args.get(1));
    GroupState state = context.state();
    long maxBytes = context.limits().memoryBytes() / WATCH_SHARE;
    return Reply.of(
        state
            .watches()
            .watch(context.databaseNumber(), args.get(1), state.clock().now(), maxBytes));
  }

  private static Reply exec(Context context, Args args) {
    BlockRun run;
    try {
      run = new BlockRun(context, Block.parse(args));
    } catch (MalformedException e) {
      throw new CommandException("ERR " + e.getMessage());
    }
    return run.run();
  }
}
