package io.redoubt.it.compat;

import com.google.common.base.Splitter;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.DataCommands;
import java.util.List;

/** Commands in {@link Notation}, for one new connection to an empty server. */
record Script(String name, List<String> lines) {
  static List<Script> scenarios() {
    return Resources.lines("scenarios.txt").stream()
        .map(Splitter.on('|').trimResults()::splitToList)
        .map(row -> new Script(row.get(0), Splitter.on("; ").splitToList(row.get(1))))
        .toList();
  }

  /** Asks for the arity, flags and keys of every data command. */
  static Script commandTable() {
    List<String> lines = redisCommands().stream().map(row -> "COMMAND INFO " + row.name()).toList();
    return new Script("the command table", lines);
  }

  /** The data commands that Redis has too. */
  static List<Command> redisCommands() {
    return DataCommands.TABLE.rows().stream().filter(row -> !row.family().equals("lock")).toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
