package io.redoubt.server.script.lua.runtime;

import org.jspecify.annotations.Nullable;

/** Questions about values and results that need no run. */
public final class Values {
  /** No results, or no arguments. */
  public static final @Nullable Object[] NONE = {};

  private Values() {}

  public static @Nullable Object[] of(@Nullable Object... values) {
    return values;
  }

  public static boolean isTrue(@Nullable Object value) {
    return value instanceof Boolean truth ? truth : value != null;
  }

  public static String typeName(@Nullable Object value) {
    if (value instanceof LuaObject object) {
      return object.typeName();
    }
    if (value instanceof String) {
      return "string";
    }
    if (value instanceof Double) {
      return "number";
    }
    return value == null ? "nil" : "boolean";
  }

  /** The part before a zero byte, which is all that C sees in many places. */
  public static String asCString(String text) {
    int zero = text.indexOf(0);
    return zero < 0 ? text : text.substring(0, zero);
  }

  /** The first of a call's results, or nil. */
  public static @Nullable Object first(@Nullable Object results) {
    return results instanceof Object[] all ? at(all, 0) : results;
  }

  public static @Nullable Object[] all(@Nullable Object results) {
    return results instanceof Object[] all ? all : new Object[] {results};
  }

  /** Nil beyond the end. */
  public static @Nullable Object at(@Nullable Object[] values, int index) {
    return index < values.length ? values[index] : null;
  }

  public static @Nullable Object[] prepend(@Nullable Object first, @Nullable Object[] rest) {
    @Nullable Object[] all = new Object[rest.length + 1];
    all[0] = first;
    System.arraycopy(rest, 0, all, 1, rest.length);
    return all;
  }
}
