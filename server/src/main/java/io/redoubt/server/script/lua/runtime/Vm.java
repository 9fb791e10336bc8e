package io.redoubt.server.script.lua.runtime;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a script, on one thread: its globals, its calls in progress and its budgets.
 *
 * <p>An error leaves the calls as they were, so that whoever catches it can see where it arose.
 */
public final class Vm {
  /**
   * How deep the Java stack may get, in levels of the syntax tree. All of it fits in half of a
   * thread's default stack, whether the JVM interprets or compiles.
   */
  private static final int MAX_DEPTH = 1500;

  /** What throwing and catching an error costs. */
  public static final int ERROR_STEPS = 200;

  private static final int LIBRARY_LEVEL_DEPTH = 5;
  private static final int UNWIND_STEPS_PER_LEVEL = 100;

  /** Whoever runs the script. The functions that it adds find their state here. */
  public interface Host {
    /** Asked only if the script wants random numbers. */
    long seed();
  }

  private final Budget budget;
  private final LuaTable globals;
  private final LuaTable stringMetatable;
  private final Host host;
  private @Nullable Map<Class<?>, Object> attachments;
  private @Nullable Activation current;
  private @Nullable Object[] held = new Object[16];
  private int heldCount;
  private int depth;
  private int censuses;

  public Vm(Budget budget, LuaTable globals, LuaTable stringMetatable, Host host) {
    this.budget = budget;
    this.globals = globals;
    this.stringMetatable = stringMetatable;
    this.host = host;
  }

  public Budget budget() {
    return budget;
  }

  public LuaTable globals() {
    return globals;
  }

  public Host host() {
    return host;
  }

  /** The state that a library keeps for this run. */
  public <T> T attachment(Class<T> type, Supplier<T> ifAbsent) {
    if (attachments == null) {
      attachments = new HashMap<>(4);
    }
    return type.cast(attachments.computeIfAbsent(type, absent -> ifAbsent.get()));
  }

  /** Pays for a statement. Every live value is in a variable or is held, so a census may run. */
  public void step(int steps) {
    budget.spend(steps);
    if (budget.wantsCensus()) {
      collect();
    }
  }

  /** Gives the budget back what the script can no longer reach. */
  public void collect() {
    Census census = new Census(++censuses, budget);
    census.visit(globals);
    for (int i = 0; i < heldCount; i++) {
      census.visit(held[i]);
    }
    for (Activation call = current; call != null; call = call.caller) {
      census.visit(call);
    }
    budget.settle(census.total());
  }

  /** Shows a census what only Java code refers to, until it is released or this call returns. */
  public void hold(@Nullable Object thing) {
    if (heldCount == held.length) {
      held = Arrays.copyOf(held, 2 * heldCount);
    }
    held[heldCount++] = thing;
  }

  /** Undoes the last {@link #hold}. */
  public void release() {
    held[--heldCount] = null;
  }

  /** Pays for one level of recursion in a library. */
  public void descend() {
    deepen(LIBRARY_LEVEL_DEPTH);
  }

  public void ascend() {
    depth -= LIBRARY_LEVEL_DEPTH;
  }

  public void enter(Activation call, int levels) {
    call.caller = current;
    call.depthBefore = depth;
    call.heldBefore = heldCount;
    deepen(levels);
    current = call;
  }

  public void leave(Activation call) {
    restore(call.caller, call.depthBefore, call.heldBefore);
  }

  /** Holds the callee and its arguments, which may be in no variable. */
  public @Nullable Object call(@Nullable Object callee, @Nullable Object... arguments) {
    hold(callee);
    hold(arguments);
    Object results = Operators.call(this, callee, arguments, null);
    release();
    release();
    return results;
  }

  /** Returns true and the results, or false and the error. */
  public @Nullable Object[] protectedCall(@Nullable Object callee, @Nullable Object[] arguments) {
    Activation caller = current;
    int depthBefore = depth;
    int heldBefore = heldCount;
    try {
      @Nullable Object[] results = Values.all(call(callee, arguments));
      budget.spend(results.length);
      return Values.prepend(true, results);
    } catch (LuaError error) {
      budget.spend(ERROR_STEPS + (long) UNWIND_STEPS_PER_LEVEL * (depth - depthBefore));
      restore(caller, depthBefore, heldBefore);
      return Values.of(false, error.value());
    }
  }

  /** An error that begins with the position of the running call (level 0) or of one above it. */
  public LuaError error(int level, String message) {
    Activation call = current;
    for (int i = 0; i < level && call != null; i++) {
      call = call.caller;
    }
    String position = call == null ? null : call.position();
    String text = position == null ? message : position + ": " + message;
    budget.allocateString(text.length());
    return new LuaError(text);
  }

  /** The chunk and line of the innermost function that is written in Lua. */
  public @Nullable String position() {
    for (Activation call = current; call != null; call = call.caller) {
      String position = call.position();
      if (position != null) {
        return position;
      }
    }
    return null;
  }

  public @Nullable LuaTable metatable(@Nullable Object value) {
    if (value instanceof LuaTable table) {
      return table.metatable();
    }
    return value instanceof String ? stringMetatable : null;
  }

  public @Nullable Object metamethod(@Nullable Object value, String event) {
    LuaTable metatable = metatable(value);
    return metatable == null ? null : metatable.get(event);
  }

  public void checkWritable(LuaTable table) {
    if (table.isFrozen()) {
      throw error(0, "Attempt to modify a readonly table");
    }
  }

  public void rawSet(LuaTable table, @Nullable Object key, @Nullable Object value) {
    checkWritable(table);
    if (key == null || (key instanceof Double number && number.isNaN())) {
      throw error(0, "table index is " + (key == null ? "nil" : "NaN"));
    }
    table.put(key, value);
  }

  /** A number, or a string that spells one. Otherwise null. */
  public @Nullable Double toNumber(@Nullable Object value) {
    if (value instanceof Double number) {
      return number;
    }
    return value instanceof String text ? Numbers.parse(text, budget) : null;
  }

  /** A string, or a number as one. Otherwise null. */
  public @Nullable String toText(@Nullable Object value) {
    if (value instanceof Double number) {
      budget.allocateString(Numbers.PRECISION);
      return Numbers.format(number, Numbers.PRECISION, budget);
    }
    return value instanceof String text ? text : null;
  }

  public String substring(String text, int from, int to) {
    budget.allocateString(to - from);
    return to - from == text.length() ? text : text.substring(from, to);
  }

  private void deepen(int levels) {
    depth += levels;
    if (depth > MAX_DEPTH) {
      String position = position();
      throw new LuaError((position == null ? "" : position + ": ") + "stack overflow");
    }
  }

  private void restore(@Nullable Activation call, int depthBefore, int heldBefore) {
    current = call;
    depth = depthBefore;
    while (heldCount > heldBefore) {
      release();
    }
  }
}
