package io.redoubt.server.script.lua;

import io.redoubt.server.script.lua.compiler.Chunk;
import io.redoubt.server.script.lua.library.StandardLibrary;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;

/** Runs Lua with the standard libraries alone. */
final class Lua {
  private static final LuaTable GLOBALS = StandardLibrary.globals().build();

  private Lua() {}

  static Budget smallBudget() {
    return new Budget(5_000_000, 1 << 20);
  }

  static Object[] run(Budget budget, String source, Object... arguments) {
    Vm vm = StandardLibrary.newRun(GLOBALS, budget, () -> 7);
    return Values.all(Chunk.compile("test", source).instantiate(budget).call(vm, arguments));
  }

  static Object value(String source, Object... arguments) {
    return Values.first(run(smallBudget(), source, arguments));
  }
}
