package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/** The statements that set variables. */
final class Assignments {
  private Assignments() {}

  /** {@code local a, b = ...} */
  static final class Declaration extends Statement {
    private final int firstSlot;
    private final int count;
    private final ExpressionList values;

    Declaration(int line, int firstSlot, int count, ExpressionList values) {
      super(line, values);
      this.firstSlot = firstSlot;
      this.count = count;
      this.values = values;
    }

    @Override
    Exit run(Frame frame) {
      frame.declare(firstSlot, count, values.results(frame));
      return Exit.NORMAL;
    }
  }

  static final class Single extends Statement {
    private final Target target;
    private final Expression value;

    Single(int line, Target target, Expression value) {
      super(line, target, value);
      this.target = target;
      this.value = value;
    }

    @Override
    Exit run(Frame frame) {
      target.assign(frame, value);
      return Exit.NORMAL;
    }
  }

  /** Evaluates everything, and then stores from right to left. */
  static final class Multiple extends Statement {
    private final Target[] targets;
    private final ExpressionList values;

    Multiple(int line, Target[] targets, ExpressionList values) {
      super(line, join(targets, values));
      this.targets = targets;
      this.values = values;
    }

    @Override
    Exit run(Frame frame) {
      @Nullable Object[] places = new Object[2 * targets.length];
      frame.vm.hold(places);
      for (int i = 0; i < targets.length; i++) {
        places[2 * i] = targets[i].table(frame);
        places[2 * i + 1] = targets[i].key(frame);
      }
      @Nullable Object[] results = values.values(frame, 0);
      frame.vm.hold(results);
      for (int i = targets.length - 1; i >= 0; i--) {
        targets[i].store(frame, places[2 * i], places[2 * i + 1], Values.at(results, i));
      }
      frame.vm.release();
      frame.vm.release();
      return Exit.NORMAL;
    }
  }
}
