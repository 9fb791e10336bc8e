package io.redoubt.server.script.lua.runtime;

import org.jspecify.annotations.Nullable;

/** A function written in Java. */
public final class Builtin extends LuaFunction {
  private static final int CALL_STEPS = 4;
  private static final int CALL_DEPTH = 4;

  /**
   * Charges the budget for work and memory that grow with its input, before it spends them. If it
   * calls back into Lua, it first gives what it has made to {@link Vm#hold}.
   */
  @FunctionalInterface
  public interface Body {
    @Nullable Object run(Arguments arguments);
  }

  private final Body body;
  private final @Nullable Object captured;

  /** One that all runs share. */
  public Builtin(String name, Body body) {
    super(name);
    this.body = body;
    this.captured = null;
  }

  /** One that a run makes, whose body keeps the values in {@code captured} alive. */
  public Builtin(Budget budget, Object[] captured, Body body) {
    super(budget);
    budget.allocate(Budget.OBJECT_BYTES);
    this.body = body;
    this.captured = captured;
  }

  @Override
  public @Nullable Object call(Vm vm, @Nullable Object[] values) {
    Arguments arguments = new Arguments(vm, values);
    vm.budget().spend(CALL_STEPS);
    vm.enter(arguments, CALL_DEPTH);
    Object results = body.run(arguments);
    vm.leave(arguments);
    return results;
  }

  @Override
  protected void trace(Census census) {
    census.count(Budget.OBJECT_BYTES);
    census.visit(captured);
  }
}
