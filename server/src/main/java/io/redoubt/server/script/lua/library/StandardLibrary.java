package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.codec.JsonLibrary;
import io.redoubt.server.script.lua.codec.MessagePackLibrary;
import io.redoubt.server.script.lua.codec.StructLibrary;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Vm;

/** What every script can use. */
public final class StandardLibrary {
  private static final LuaTable STRING_METATABLE =
      new Library("string metatable").constant("__index", StringLibrary.TABLE).build();

  private StandardLibrary() {}

  /** The globals, for the host to add its own to. Each run must set {@code _G} in its copy. */
  public static Library globals() {
    return BaseLibrary.addTo(new Library("_G"))
        .constant("_G", false)
        .constant("_VERSION", "Lua 5.1")
        .constant("string", StringLibrary.TABLE)
        .constant("table", TableLibrary.TABLE)
        .constant("math", MathLibrary.TABLE)
        .constant("bit", BitLibrary.TABLE)
        .constant("cjson", JsonLibrary.TABLE)
        .constant("cmsgpack", MessagePackLibrary.TABLE)
        .constant("struct", StructLibrary.TABLE);
  }

  /** Starts a run, with its own copy of {@code globals}. */
  public static Vm newRun(LuaTable globals, Budget budget, Vm.Host host) {
    LuaTable own = globals.copyFor(budget);
    own.put("_G", own);
    return new Vm(budget, own, STRING_METATABLE, host);
  }
}
