package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Origin;
import io.redoubt.server.script.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/** A node with a value. */
abstract class Expression extends Node {
  Expression(Node... children) {
    super(children);
  }

  Expression(int ownSteps, Node... children) {
    super(ownSteps, children);
  }

  /** Exactly one value. */
  abstract @Nullable Object evaluate(Frame frame);

  /** Whether it gives any number of values at the end of a list. */
  boolean isMultiple() {
    return false;
  }

  /** All of its values, as the results of a call. */
  @Nullable Object results(Frame frame) {
    return evaluate(frame);
  }

  boolean test(Frame frame) {
    return Values.isTrue(evaluate(frame));
  }

  @Nullable Origin origin() {
    return null;
  }

  /** Evaluates it while {@code earlier}, which may be in no variable, waits to be used. */
  final @Nullable Object evaluateAfter(@Nullable Object earlier, Frame frame) {
    if (earlier instanceof Double) {
      return evaluate(frame);
    }
    frame.vm.hold(earlier);
    Object value = evaluate(frame);
    frame.vm.release();
    return value;
  }
}
