package io.redoubt.server.command.list;

import io.redoubt.server.command.Command;
import java.util.List;

/** Placeholder. */
public final class ListCommands {
  public static final List<Command> ROWS = List.of();

  private ListCommands() {}
}
