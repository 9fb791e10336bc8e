package io.redoubt.server.command;

import java.util.List;

/** The commands that state machines run. */
public final class DataCommands {
  public static final CommandTable TABLE = new CommandTable(List.of());

  private DataCommands() {}
}
