package io.redoubt.server.script.lua.compiler;

/** The statements that branch, call and leave. */
final class Control {
  private Control() {}

  static final class If extends Statement {
    private final Expression[] conditions;
    private final Block[] branches;

    If(int line, Expression[] conditions, Block[] branches) {
      super(line, join(conditions, branches));
      this.conditions = conditions;
      this.branches = branches;
    }

    @Override
    Exit run(Frame frame) {
      for (int i = 0; i < conditions.length; i++) {
        if (conditions[i].test(frame)) {
          return branches[i].run(frame);
        }
      }
      return Exit.NORMAL;
    }
  }

  static final class CallStatement extends Statement {
    private final Invocation call;

    CallStatement(int line, Invocation call) {
      super(line, call);
      this.call = call;
    }

    @Override
    Exit run(Frame frame) {
      call.call(frame, false);
      return Exit.NORMAL;
    }
  }

  static final class Return extends Statement {
    private final ExpressionList values;

    Return(int line, ExpressionList values) {
      super(line, values);
      this.values = values;
    }

    @Override
    Exit run(Frame frame) {
      frame.results = values.results(frame);
      return Exit.RETURN;
    }
  }

  /** {@code return f(...)}, which takes no stack. */
  static final class TailCall extends Statement {
    private final Invocation call;

    TailCall(int line, Invocation call) {
      super(line, call);
      this.call = call;
    }

    @Override
    Exit run(Frame frame) {
      frame.results = call.call(frame, true);
      return frame.successor == null ? Exit.RETURN : Exit.TAIL_CALL;
    }
  }

  static final class Break extends Statement {
    Break(int line) {
      super(line);
    }

    @Override
    Exit run(Frame frame) {
      return Exit.BREAK;
    }
  }
}
