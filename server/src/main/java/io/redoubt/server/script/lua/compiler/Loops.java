package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Origin;
import io.redoubt.server.script.lua.runtime.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The statements that repeat. */
final class Loops {
  private Loops() {}

  private abstract static class Loop extends Statement {
    private final Block body;

    Loop(int line, Block body, Node... header) {
      super(line, join(header, body));
      this.body = body;
    }

    final Exit round(Frame frame) {
      pay(frame);
      return body.run(frame);
    }

    /** How the loop ends, given how its last round did. */
    static Exit after(Exit round) {
      return round == Exit.BREAK ? Exit.NORMAL : round;
    }
  }

  static final class While extends Loop {
    private final Expression condition;

    While(int line, Expression condition, Block body) {
      super(line, body, condition);
      this.condition = condition;
    }

    @Override
    Exit run(Frame frame) {
      Exit exit = Exit.NORMAL;
      while (exit == Exit.NORMAL && condition.test(frame)) {
        exit = round(frame);
      }
      return after(exit);
    }
  }

  static final class Repeat extends Loop {
    private final Expression condition;

    Repeat(int line, Block body, Expression condition) {
      super(line, body, condition);
      this.condition = condition;
    }

    @Override
    Exit run(Frame frame) {
      Exit exit;
      do {
        exit = round(frame);
      } while (exit == Exit.NORMAL && !condition.test(frame));
      return after(exit);
    }
  }

  /** {@code for i = start, limit, step} */
  static final class Counting extends Loop {
    private final int slot;
    private final Expression start;
    private final Expression limit;
    private final Expression step;

    Counting(int line, int slot, Expression start, Expression limit, Expression step, Block body) {
      super(line, body, start, limit, step);
      this.slot = slot;
      this.start = start;
      this.limit = limit;
      this.step = step;
    }

    @Override
    Exit run(Frame frame) {
      double first = number(frame, start, "initial value");
      double last = number(frame, limit, "limit");
      double stride = number(frame, step, "step");
      Exit exit = Exit.NORMAL;
      for (double i = first;
          exit == Exit.NORMAL && (stride > 0 ? i <= last : i >= last);
          i += stride) {
        frame.slots[slot] = i;
        exit = round(frame);
      }
      return after(exit);
    }

    private double number(Frame frame, Expression expression, String role) {
      Double number = frame.vm.toNumber(expression.evaluate(frame));
      if (number == null) {
        throw frame.at(line).error(0, "'for' " + role + " must be a number");
      }
      return number;
    }
  }

  /** {@code for k, v in iterator, state, control} */
  static final class Iterating extends Loop {
    private static final Origin ITERATOR = new Origin(Origin.Kind.LOCAL, "(for generator)");

    private final int firstSlot;
    private final int count;
    private final ExpressionList source;

    Iterating(int line, int firstSlot, int count, ExpressionList source, Block body) {
      super(line, body, source);
      this.firstSlot = firstSlot;
      this.count = count;
      this.source = source;
    }

    @Override
    Exit run(Frame frame) {
      @Nullable Object[] state = Arrays.copyOf(Values.all(source.results(frame)), 3);
      frame.vm.hold(state);
      Exit exit = Exit.NORMAL;
      while (exit == Exit.NORMAL) {
        frame.callee = ITERATOR;
        frame.declare(firstSlot, count, frame.at(line).call(state[0], state[1], state[2]));
        state[2] = frame.slots[firstSlot];
        exit = state[2] == null ? Exit.BREAK : round(frame);
      }
      frame.vm.release();
      return after(exit);
    }
  }
}
