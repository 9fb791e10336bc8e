package io.redoubt.server.script.lua.runtime;

import org.jspecify.annotations.Nullable;

/** A function, written in Lua or in Java. */
public abstract class LuaFunction extends LuaObject {
  protected LuaFunction(Budget budget) {
    super(budget);
  }

  LuaFunction(String name) {
    super(name);
  }

  /** Returns the results. The array passes to the function. */
  public abstract @Nullable Object call(Vm vm, @Nullable Object[] arguments);

  @Override
  final String typeName() {
    return "function";
  }
}
