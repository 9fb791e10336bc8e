package io.redoubt.server.script.lua.runtime;

import java.util.Locale;

/** The variable or field that a value was read from. Errors name it. */
public record Origin(Kind kind, String name) {
  /** Errors give these in lower case. */
  public enum Kind {
    LOCAL,
    UPVALUE,
    GLOBAL,
    FIELD,
    METHOD
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " '" + name + "'";
  }
}
