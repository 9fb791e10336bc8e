package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.Census;
import io.redoubt.server.script.lua.runtime.Traced;
import org.jspecify.annotations.Nullable;

/** A local variable that a closure has captured. It takes the place of the value in its slot. */
final class Cell extends Traced {
  @Nullable Object value;

  Cell(@Nullable Object value) {
    this.value = value;
  }

  @Override
  protected void trace(Census census) {
    census.count(Budget.SLOT_BYTES);
    census.visit(value);
  }
}
