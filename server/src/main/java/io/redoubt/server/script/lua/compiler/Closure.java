package io.redoubt.server.script.lua.compiler;

import static java.util.Objects.requireNonNull;

import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.Census;
import io.redoubt.server.script.lua.runtime.LuaFunction;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import org.jspecify.annotations.Nullable;

/** A function written in Lua, with the variables that it captured. */
final class Closure extends LuaFunction {
  private static final int CALL_STEPS = 6;

  final Prototype prototype;
  final Cell[] upvalues;

  Closure(Budget budget, Prototype prototype, Cell[] upvalues) {
    super(budget);
    budget.allocate(Budget.OBJECT_BYTES + 2L * Budget.SLOT_BYTES * upvalues.length);
    this.prototype = prototype;
    this.upvalues = upvalues;
  }

  @Override
  public @Nullable Object call(Vm vm, @Nullable Object[] arguments) {
    Frame frame = new Frame(vm, this, arguments);
    while (true) {
      Prototype code = frame.closure.prototype;
      vm.budget().spend(CALL_STEPS + code.slots() / 4);
      vm.enter(frame, code.body().height + 1);
      Statement.Exit exit = code.body().run(frame);
      vm.leave(frame);
      if (exit != Statement.Exit.TAIL_CALL) {
        return frame.results;
      }
      frame = new Frame(vm, requireNonNull(frame.successor), Values.all(frame.results));
    }
  }

  @Override
  protected void trace(Census census) {
    census.count(Budget.OBJECT_BYTES);
    census.visit(upvalues);
  }
}
