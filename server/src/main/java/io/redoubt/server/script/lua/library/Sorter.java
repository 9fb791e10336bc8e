package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.LuaFunction;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Operators;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * {@code table.sort}, as a stable merge sort. The JDK's will not do: a script sees each comparison,
 * and may give an order that contradicts itself.
 */
final class Sorter {
  private static final int STEPS_PER_COMPARISON = 3;

  private final Vm vm;
  private final @Nullable LuaFunction order;

  private Sorter(Vm vm, @Nullable LuaFunction order) {
    this.vm = vm;
    this.order = order;
  }

  static Object sort(Arguments in) {
    LuaTable table = in.table(1);
    Sorter sorter = new Sorter(in.vm(), in.get(2) == null ? null : in.function(2));
    int length = table.length();
    in.budget().allocateSlots(length);
    @Nullable Object[] items = new Object[length];
    Arrays.setAll(items, i -> table.get(i + 1));
    table.putAll(1, sorter.sorted(items));
    return Values.NONE;
  }

  private @Nullable Object[] sorted(@Nullable Object[] items) {
    @Nullable Object[] from = items;
    @Nullable Object[] to = new Object[items.length];
    for (int width = 1; width < items.length; width *= 2) {
      vm.hold(from);
      for (int start = 0; start < items.length; start += 2 * width) {
        merge(from, to, start, width);
      }
      vm.release();
      @Nullable Object[] merged = to;
      to = from;
      from = merged;
    }
    return from;
  }

  private void merge(@Nullable Object[] from, @Nullable Object[] to, int start, int width) {
    int middle = Math.min(start + width, from.length);
    int end = Math.min(middle + width, from.length);
    int left = start;
    int right = middle;
    for (int i = start; i < end; i++) {
      boolean takesRight = left == middle || (right < end && precedes(from[right], from[left]));
      to[i] = from[takesRight ? right++ : left++];
    }
  }

  private boolean precedes(@Nullable Object a, @Nullable Object b) {
    vm.budget().spend(STEPS_PER_COMPARISON);
    return order == null
        ? Operators.less(vm, a, b, false)
        : Values.isTrue(Values.first(vm.call(order, a, b)));
  }
}
