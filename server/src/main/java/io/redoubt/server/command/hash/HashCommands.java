package io.redoubt.server.command.hash;

import io.redoubt.server.command.Command;
import java.util.List;

/** Placeholder. */
public final class HashCommands {
  public static final List<Command> ROWS = List.of();

  private HashCommands() {}
}
