package io.redoubt.server.script.lua.runtime;

/** Builds a read-only table that all runs share. */
public final class Library {
  private final String name;
  private final LuaTable table;

  public Library(String name) {
    this.name = name;
    table = new LuaTable(name);
  }

  public Library function(String field, Builtin.Body body) {
    return constant(field, new Builtin(name + "." + field, body));
  }

  public Library constant(String field, Object value) {
    table.put(field, value);
    return this;
  }

  public Library metatable(LuaTable metatable) {
    table.setMetatable(metatable);
    return this;
  }

  public LuaTable build() {
    table.freeze();
    return table;
  }
}
