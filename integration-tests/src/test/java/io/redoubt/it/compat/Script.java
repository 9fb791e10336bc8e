package io.redoubt.it.compat;

import com.google.common.base.Splitter;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.DataCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Commands in {@link Notation}, for one new connection to an empty server. */
record Script(String name, List<String> lines) {
  static List<Script> scenarios() {
    return Resources.lines("scenarios.txt").stream()
        .map(Splitter.on('|').trimResults()::splitToList)
        .map(row -> new Script(row.get(0), Splitter.on("; ").splitToList(row.get(1))))
        .toList();
  }

  /** The Lua table: a heading starts a script, and a line that is no command is given to EVAL. */
  static List<Script> lua() {
    List<Script> scripts = new ArrayList<>();
    for (String line : Resources.lines("lua.txt")) {
      if (line.startsWith("== ")) {
        scripts.add(new Script("Lua: " + line.substring(3), new ArrayList<>()));
      } else {
        boolean isCommand = line.matches("[A-Z_]+( .*)?");
        scripts.get(scripts.size() - 1).lines.add(isCommand ? line : "EVAL `" + line + "` 1 {t}k");
      }
    }
    return scripts;
  }

  /** Asks for the arity, flags and keys of every data command. */
  static Script commandTable() {
    List<String> lines = redisCommands().stream().map(row -> "COMMAND INFO " + row.name()).toList();
    return new Script("the command table", lines);
  }

  /** The data commands that Redis has too, but for scripts: here EVAL is flagged as a write. */
  static List<Command> redisCommands() {
    return DataCommands.TABLE.rows().stream()
        .filter(row -> !Set.of("lock", "scripting", "tx").contains(row.family()))
        .toList();
  }

  @Override
  public String toString() {
    return name;
  }
}
