package io.redoubt.server.script.lua.compiler;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expressions between commas. The last may give any number of values. */
final class ExpressionList extends Node {
  private final Expression[] items;
  private final boolean isOpen;

  ExpressionList(List<Expression> items) {
    super(items.toArray(Node[]::new));
    this.items = items.toArray(Expression[]::new);
    isOpen = !items.isEmpty() && items.get(items.size() - 1).isMultiple();
  }

  /** The values, as the results of a call. */
  @Nullable Object results(Frame frame) {
    return items.length == 1 ? items[0].results(frame) : values(frame, 0);
  }

  /** A new array of the values, after {@code spare} empty places. */
  @Nullable Object[] values(Frame frame, int spare) {
    @Nullable Object[] values = new Object[spare + items.length];
    frame.vm.hold(values);
    int single = isOpen ? items.length - 1 : items.length;
    for (int i = 0; i < single; i++) {
      values[spare + i] = items[i].evaluate(frame);
    }
    if (isOpen) {
      Object last = items[single].results(frame);
      if (last instanceof Object[] rest) {
        frame.vm.budget().allocateSlots(rest.length);
        values = Arrays.copyOf(values, spare + single + rest.length);
        System.arraycopy(rest, 0, values, spare + single, rest.length);
      } else {
        values[spare + single] = last;
      }
    }
    frame.vm.release();
    return values;
  }
}
