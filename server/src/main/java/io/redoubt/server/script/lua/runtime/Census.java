package io.redoubt.server.script.lua.runtime;

import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up what a script can still reach, so that its garbage does not count against its budget. */
public final class Census {
  /**
   * From this length a string counts once, however many refer to it. So that every JDK agrees, an
   * operation whose result may be its operand itself decides that in its own code.
   */
  private static final int LONG_STRING = 256;

  private final Set<String> longStrings = Sets.newIdentityHashSet();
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
      if (text.length() < LONG_STRING || longStrings.add(text)) {
        bytes += Budget.STRING_BYTES + text.length();
      }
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
