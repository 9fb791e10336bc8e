package io.redoubt.server.command.zset;

import io.redoubt.server.command.Command;
import java.util.List;

/** Placeholder. */
public final class SortedSetCommands {
  public static final List<Command> ROWS = List.of();

  private SortedSetCommands() {}
}
