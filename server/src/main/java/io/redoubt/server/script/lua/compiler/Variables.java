package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Operators;
import io.redoubt.server.script.lua.runtime.Origin;
import io.redoubt.server.script.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/** The expressions that read and write places. */
final class Variables {
  private Variables() {}

  /** A variable with a name. */
  abstract static class Named extends Target {
    final Origin origin;

    Named(Origin.Kind kind, String name) {
      origin = new Origin(kind, name);
    }

    @Override
    final Origin origin() {
      return origin;
    }
  }

  /** A variable that a closure can capture. */
  abstract static class Lexical extends Named {
    Lexical(Origin.Kind kind, String name) {
      super(kind, name);
    }

    abstract Cell capture(Frame frame);
  }

  static final class Local extends Lexical {
    private final int slot;

    Local(String name, int slot) {
      super(Origin.Kind.LOCAL, name);
      this.slot = slot;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      Object content = frame.slots[slot];
      return content instanceof Cell cell ? cell.value : content;
    }

    @Override
    void store(Frame frame, @Nullable Object table, @Nullable Object key, @Nullable Object value) {
      if (frame.slots[slot] instanceof Cell cell) {
        cell.value = value;
      } else {
        frame.slots[slot] = value;
      }
    }

    @Override
    Cell capture(Frame frame) {
      Cell captured = frame.slots[slot] instanceof Cell cell ? cell : new Cell(frame.slots[slot]);
      frame.slots[slot] = captured;
      return captured;
    }
  }

  static final class Upvalue extends Lexical {
    private final int index;

    Upvalue(String name, int index) {
      super(Origin.Kind.UPVALUE, name);
      this.index = index;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      return capture(frame).value;
    }

    @Override
    void store(Frame frame, @Nullable Object table, @Nullable Object key, @Nullable Object value) {
      capture(frame).value = value;
    }

    @Override
    Cell capture(Frame frame) {
      return frame.closure.upvalues[index];
    }
  }

  static final class Global extends Named {
    private final int line;

    Global(int line, String name) {
      super(Origin.Kind.GLOBAL, name);
      this.line = line;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      return Operators.index(frame.at(line), frame.vm.globals(), origin.name(), null);
    }

    @Override
    void store(Frame frame, @Nullable Object table, @Nullable Object key, @Nullable Object value) {
      Operators.assign(frame.at(line), frame.vm.globals(), origin.name(), value, null);
    }
  }

  /** {@code table[key]} or {@code table.key}. */
  static final class Element extends Target {
    private final int line;
    private final Expression table;
    private final Expression key;
    private final @Nullable Origin tableOrigin;
    private final Origin origin;

    Element(int line, Expression table, Expression key) {
      super(table, key);
      this.line = line;
      this.table = table;
      this.key = key;
      tableOrigin = table.origin();
      origin =
          new Origin(
              Origin.Kind.FIELD,
              key instanceof Literals.Constant constant && constant.value instanceof String name
                  ? name
                  : "?");
    }

    @Override
    Origin origin() {
      return origin;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      Object subject = table.evaluate(frame);
      Object index = key.evaluateAfter(subject, frame);
      return Operators.index(frame.at(line), subject, index, tableOrigin);
    }

    @Override
    @Nullable Object table(Frame frame) {
      return table.evaluate(frame);
    }

    @Override
    @Nullable Object key(Frame frame) {
      return key.evaluate(frame);
    }

    @Override
    void store(
        Frame frame, @Nullable Object subject, @Nullable Object index, @Nullable Object value) {
      Operators.assign(frame.at(line), subject, index, value, tableOrigin);
    }

    @Override
    void assign(Frame frame, Expression value) {
      Object subject = table.evaluate(frame);
      frame.vm.hold(subject);
      Object index = key.evaluate(frame);
      store(frame, subject, index, value.evaluateAfter(index, frame));
      frame.vm.release();
    }
  }

  /** {@code ...} */
  static final class Varargs extends Expression {
    @Override
    boolean isMultiple() {
      return true;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      return Values.at(frame.varargs, 0);
    }

    @Override
    Object results(Frame frame) {
      return frame.varargs;
    }
  }
}
