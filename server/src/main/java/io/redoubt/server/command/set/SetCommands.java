package io.redoubt.server.command.set;

import io.redoubt.server.command.Command;
import java.util.List;

/** Placeholder. */
public final class SetCommands {
  public static final List<Command> ROWS = List.of();

  private SetCommands() {}
}
