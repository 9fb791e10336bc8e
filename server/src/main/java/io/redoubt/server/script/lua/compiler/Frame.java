package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Activation;
import io.redoubt.server.script.lua.runtime.Census;
import io.redoubt.server.script.lua.runtime.Origin;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A call of a {@link Closure}. */
final class Frame extends Activation {
  final Vm vm;
  final Closure closure;

  /** The locals. Each is a value or a {@link Cell}. */
  final @Nullable Object[] slots;

  final @Nullable Object[] varargs;
  int line;
  @Nullable Origin callee;

  /** What it returns, or the arguments of its {@link #successor}. */
  @Nullable Object results = Values.NONE;

  @Nullable Closure successor;

  Frame(Vm vm, Closure closure, @Nullable Object[] arguments) {
    this.vm = vm;
    this.closure = closure;
    Prototype code = closure.prototype;
    slots = new Object[code.slots()];
    int named = Math.min(code.parameters(), arguments.length);
    System.arraycopy(arguments, 0, slots, 0, named);
    varargs =
        code.takesVarargs() ? Arrays.copyOfRange(arguments, named, arguments.length) : Values.NONE;
  }

  /** Starts {@code count} new locals, with the results of a call. */
  void declare(int firstSlot, int count, @Nullable Object values) {
    slots[firstSlot] = Values.first(values);
    for (int i = 1; i < count; i++) {
      slots[firstSlot + i] = values instanceof Object[] all ? Values.at(all, i) : null;
    }
    vm.budget().spend(count);
  }

  /** The run, made ready for an operation that may fail on this line. */
  Vm at(int operationLine) {
    line = operationLine;
    return vm;
  }

  @Override
  protected String position() {
    return closure.prototype.chunkName() + ":" + line;
  }

  @Override
  protected @Nullable Origin callee() {
    return callee;
  }

  @Override
  protected void trace(Census census) {
    census.visit(closure);
    census.visit(slots);
    census.visit(varargs);
  }
}
