package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The expressions that spell out a value. */
final class Literals {
  private Literals() {}

  static final class Constant extends Expression {
    final @Nullable Object value;

    Constant(@Nullable Object value) {
      this.value = value;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      return value;
    }
  }

  static final class FunctionLiteral extends Expression {
    private final Prototype prototype;

    FunctionLiteral(Prototype prototype) {
      this.prototype = prototype;
    }

    @Override
    Object evaluate(Frame frame) {
      Cell[] upvalues = new Cell[prototype.captures().size()];
      for (int i = 0; i < upvalues.length; i++) {
        upvalues[i] = prototype.captures().get(i).capture(frame);
      }
      return new Closure(frame.vm.budget(), prototype, upvalues);
    }
  }

  /** A field with no key takes the next index. */
  record Field(@Nullable Expression key, Expression value) {}

  static final class TableLiteral extends Expression {
    private final Field[] fields;

    /** A last field that gives any number of values. It is not among {@link #fields}. */
    private final @Nullable Expression rest;

    private final int indexed;

    TableLiteral(List<Field> all) {
      super(
          all.stream()
              .flatMap(field -> Stream.of(field.key(), field.value()))
              .filter(Objects::nonNull)
              .toArray(Node[]::new));
      Field last = all.isEmpty() ? null : all.get(all.size() - 1);
      rest = last != null && last.key() == null && last.value().isMultiple() ? last.value() : null;
      fields = all.subList(0, all.size() - (rest == null ? 0 : 1)).toArray(Field[]::new);
      indexed = (int) Arrays.stream(fields).filter(field -> field.key() == null).count();
    }

    @Override
    Object evaluate(Frame frame) {
      Vm vm = frame.vm;
      LuaTable table = new LuaTable(vm.budget(), indexed == 0 ? Values.NONE : new Object[indexed]);
      vm.hold(table);
      int index = 1;
      for (Field field : fields) {
        if (field.key() == null) {
          table.put(index++, field.value().evaluate(frame));
        } else {
          Object key = field.key().evaluate(frame);
          vm.rawSet(table, key, field.value().evaluateAfter(key, frame));
        }
      }
      if (rest != null) {
        table.putAll(index, Values.all(rest.results(frame)));
      }
      vm.release();
      return table;
    }
  }
}
