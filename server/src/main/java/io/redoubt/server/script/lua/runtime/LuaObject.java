package io.redoubt.server.script.lua.runtime;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A value that equals only itself. A serial number stands in for its address. */
public abstract class LuaObject extends Traced {
  private final int address;

  /** One that belongs to a run. */
  protected LuaObject(Budget budget) {
    address = budget.nextAddress();
  }

  /** One that all runs share. */
  LuaObject(String name) {
    address = name.hashCode() | Integer.MIN_VALUE;
  }

  abstract String typeName();

  @Override
  final boolean isShared() {
    return address < 0;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public final int hashCode() {
    return address;
  }

  @Override
  public String toString() {
    return typeName() + ": 0x" + HexFormat.of().toHexDigits(address);
  }
}
