package io.redoubt.server.script.lua.runtime;

import org.jspecify.annotations.Nullable;

/** An error that {@code pcall} can catch. It carries any value. */
public final class LuaError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Object value;

  public LuaError(@Nullable Object value) {
    super(value instanceof String text ? text : null, null, false, false);
    this.value = value;
  }

  public @Nullable Object value() {
    return value;
  }
}
