package io.redoubt.server.script.lua.runtime;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Adds up what a script can still reach, so that its garbage does not count against its budget. */
public final class Census {
  private final int number;
  private final Budget budget;
  private final ArrayDeque<Traced> pending = new ArrayDeque<>();
  private long bytes;

  Census(int number, Budget budget) {
    this.number = number;
    this.budget = budget;
  }

  public void count(long size) {
    bytes += size;
  }

  /** Takes a value, an array of values, or anything else that is {@link Traced}. */
  public void visit(@Nullable Object thing) {
    budget.spend(1);
    if (thing instanceof String text) {
      bytes += Budget.STRING_BYTES + text.length();
    } else if (thing instanceof Object[] values) {
      bytes += (long) Budget.SLOT_BYTES * values.length;
      for (Object value : values) {
        visit(value);
      }
    } else if (thing instanceof Traced traced && !traced.isShared() && traced.census != number) {
      traced.census = number;
      pending.push(traced);
    }
  }

  long total() {
    while (!pending.isEmpty()) {
      pending.pop().trace(this);
    }
    return bytes;
  }
}
