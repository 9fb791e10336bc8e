package io.redoubt.server.command;

import io.redoubt.server.command.bitmap.BitmapCommands;
import io.redoubt.server.command.block.BlockCommands;
import io.redoubt.server.command.channel.PublishCommands;
import io.redoubt.server.command.hash.HashCommands;
import io.redoubt.server.command.key.DatabaseCommands;
import io.redoubt.server.command.key.KeyCommands;
import io.redoubt.server.command.key.ObjectCommands;
import io.redoubt.server.command.list.ListCommands;
import io.redoubt.server.command.lock.LockCommands;
import io.redoubt.server.command.script.ScriptCommands;
import io.redoubt.server.command.set.SetCommands;
import io.redoubt.server.command.sort.SortCommands;
import io.redoubt.server.command.string.StringCommands;
import io.redoubt.server.command.zset.SortedSetCommands;
import java.util.List;
import java.util.stream.Stream;

/** The commands that state machines run. */
public final class DataCommands {
  public static final CommandTable TABLE =
      new CommandTable(
          Stream.of(
                  StringCommands.ROWS,
                  BitmapCommands.ROWS,
                  ListCommands.ROWS,
                  HashCommands.ROWS,
                  SetCommands.ROWS,
                  SortedSetCommands.ROWS,
                  SortCommands.ROWS,
                  KeyCommands.ROWS,
                  ObjectCommands.ROWS,
                  DatabaseCommands.ROWS,
                  ScriptCommands.ROWS,
                  BlockCommands.ROWS,
                  LockCommands.ROWS)
              .flatMap(List::stream)
              .toList());

  /** What may run inside another command. On its own, PUBLISH is for a node to run. */
  public static final CommandTable INNER =
      new CommandTable(
          Stream.concat(TABLE.rows().stream(), PublishCommands.ROWS.stream()).toList());

  private DataCommands() {}
}
