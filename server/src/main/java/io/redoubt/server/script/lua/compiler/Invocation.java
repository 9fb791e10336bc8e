package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Operators;
import io.redoubt.server.script.lua.runtime.Origin;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import org.jspecify.annotations.Nullable;

/** A call of a function or a method. */
final class Invocation extends Expression {
  private final int line;
  private final Expression subject;
  private final @Nullable String method;
  private final ExpressionList arguments;
  private final @Nullable Origin callee;

  Invocation(int line, Expression subject, @Nullable String method, ExpressionList arguments) {
    super(subject, arguments);
    this.line = line;
    this.subject = subject;
    this.method = method;
    this.arguments = arguments;
    callee = method == null ? subject.origin() : new Origin(Origin.Kind.METHOD, method);
  }

  @Override
  boolean isMultiple() {
    return true;
  }

  @Override
  @Nullable Object evaluate(Frame frame) {
    return Values.first(call(frame, false));
  }

  @Override
  @Nullable Object results(Frame frame) {
    return call(frame, false);
  }

  /** In tail position a closure is not called, but made the frame's successor. */
  @Nullable Object call(Frame frame, boolean inTailPosition) {
    Vm vm = frame.vm;
    Object function = subject.evaluate(frame);
    @Nullable Object[] values;
    vm.hold(function);
    if (method == null) {
      values = arguments.values(frame, 0);
    } else {
      Object self = function;
      function = Operators.index(frame.at(line), self, method, subject.origin());
      vm.hold(function);
      values = arguments.values(frame, 1);
      values[0] = self;
      vm.release();
    }
    Object results = values;
    if (inTailPosition && function instanceof Closure successor) {
      frame.successor = successor;
    } else {
      // A function keeps even the arguments that it ignores alive.
      vm.hold(values);
      frame.callee = callee;
      results = Operators.call(frame.at(line), function, values, callee);
      vm.release();
    }
    vm.release();
    return results;
  }
}
