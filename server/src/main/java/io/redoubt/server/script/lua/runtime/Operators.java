package io.redoubt.server.script.lua.runtime;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lua's operators in full: with coercions, metamethods and errors. */
public final class Operators {
  private static final int MAX_METATABLE_CHAIN = 100;

  private Operators() {}

  public static @Nullable Object call(
      Vm vm, @Nullable Object callee, @Nullable Object[] arguments, @Nullable Origin origin) {
    if (callee instanceof LuaFunction function) {
      return function.call(vm, arguments);
    }
    if (vm.metamethod(callee, "__call") instanceof LuaFunction handler) {
      vm.budget().allocateSlots(arguments.length);
      return vm.call(handler, Values.prepend(callee, arguments));
    }
    throw wrongType(vm, "call", callee, origin);
  }

  public static @Nullable Object index(
      Vm vm, @Nullable Object subject, @Nullable Object key, @Nullable Origin origin) {
    Object target = subject;
    for (int hops = 0; hops < MAX_METATABLE_CHAIN; hops++) {
      if (target instanceof LuaTable table) {
        Object value = table.get(key);
        if (value != null) {
          return value;
        }
      }
      Object handler = vm.metamethod(target, "__index");
      if (handler == null) {
        if (target instanceof LuaTable) {
          return null;
        }
        throw wrongType(vm, "index", target, hops == 0 ? origin : null);
      }
      if (handler instanceof LuaFunction) {
        return Values.first(vm.call(handler, target, key));
      }
      target = handler;
    }
    throw vm.error(0, "loop in gettable");
  }

  public static void assign(
      Vm vm,
      @Nullable Object subject,
      @Nullable Object key,
      @Nullable Object value,
      @Nullable Origin origin) {
    Object target = subject;
    for (int hops = 0; hops < MAX_METATABLE_CHAIN; hops++) {
      Object handler = vm.metamethod(target, "__newindex");
      if (target instanceof LuaTable table && (handler == null || table.get(key) != null)) {
        vm.rawSet(table, key, value);
        return;
      }
      if (handler == null) {
        throw wrongType(vm, "index", target, hops == 0 ? origin : null);
      }
      if (handler instanceof LuaFunction) {
        vm.call(handler, target, key, value);
        return;
      }
      target = handler;
    }
    throw vm.error(0, "loop in settable");
  }

  public static @Nullable Object arithmetic(
      Vm vm,
      Arithmetic operator,
      @Nullable Object left,
      @Nullable Object right,
      @Nullable Origin leftOrigin,
      @Nullable Origin rightOrigin) {
    Double a = vm.toNumber(left);
    Double b = vm.toNumber(right);
    if (a != null && b != null) {
      return operator.apply(a, b);
    }
    Object handler = eitherMetamethod(vm, left, right, operator.event);
    if (handler != null) {
      return Values.first(vm.call(handler, left, right));
    }
    throw a == null
        ? wrongType(vm, "perform arithmetic on", left, leftOrigin)
        : wrongType(vm, "perform arithmetic on", right, rightOrigin);
  }

  public static @Nullable Object concatenate(
      Vm vm,
      @Nullable Object left,
      @Nullable Object right,
      @Nullable Origin leftOrigin,
      @Nullable Origin rightOrigin) {
    String a = vm.toText(left);
    String b = vm.toText(right);
    if (a != null && b != null) {
      vm.budget().allocateString((long) a.length() + b.length());
      return a.isEmpty() ? b : b.isEmpty() ? a : a.concat(b);
    }
    Object handler = eitherMetamethod(vm, left, right, "__concat");
    if (handler != null) {
      return Values.first(vm.call(handler, left, right));
    }
    throw a == null
        ? wrongType(vm, "concatenate", left, leftOrigin)
        : wrongType(vm, "concatenate", right, rightOrigin);
  }

  public static double length(Vm vm, @Nullable Object value, @Nullable Origin origin) {
    if (value instanceof LuaTable table) {
      return table.length();
    }
    if (value instanceof String text) {
      return text.length();
    }
    throw wrongType(vm, "get length of", value, origin);
  }

  public static boolean rawEqual(Vm vm, @Nullable Object left, @Nullable Object right) {
    if (left instanceof Double a && right instanceof Double b) {
      return a.doubleValue() == b.doubleValue();
    }
    if (left instanceof String a && right instanceof String b && a.length() == b.length()) {
      vm.budget().scan(a.length());
    }
    return Objects.equals(left, right);
  }

  public static boolean equal(Vm vm, @Nullable Object left, @Nullable Object right) {
    if (rawEqual(vm, left, right)) {
      return true;
    }
    Object handler = left instanceof LuaTable ? commonMetamethod(vm, left, right, "__eq") : null;
    return handler != null && test(vm, handler, left, right);
  }

  /** Strings are ordered by their bytes. */
  public static boolean less(
      Vm vm, @Nullable Object left, @Nullable Object right, boolean orEqual) {
    if (left instanceof Double a && right instanceof Double b) {
      return orEqual ? a <= b : a < b;
    }
    if (left instanceof String a && right instanceof String b) {
      vm.budget().scan(Math.min(a.length(), b.length()));
      return a.compareTo(b) < (orEqual ? 1 : 0);
    }
    Object handler = commonMetamethod(vm, left, right, orEqual ? "__le" : "__lt");
    if (handler != null) {
      return test(vm, handler, left, right);
    }
    Object opposite = orEqual ? commonMetamethod(vm, left, right, "__lt") : null;
    if (opposite != null) {
      return !test(vm, opposite, right, left);
    }
    String first = Values.typeName(left);
    String second = Values.typeName(right);
    throw vm.error(
        0,
        "attempt to compare "
            + (first.equals(second) ? "two " + first + " values" : first + " with " + second));
  }

  private static boolean test(Vm vm, Object handler, @Nullable Object a, @Nullable Object b) {
    return Values.isTrue(Values.first(vm.call(handler, a, b)));
  }

  private static @Nullable Object eitherMetamethod(
      Vm vm, @Nullable Object left, @Nullable Object right, String event) {
    Object handler = vm.metamethod(left, event);
    return handler != null ? handler : vm.metamethod(right, event);
  }

  private static @Nullable Object commonMetamethod(
      Vm vm, @Nullable Object left, @Nullable Object right, String event) {
    Object handler = vm.metamethod(left, event);
    return rawEqual(vm, handler, vm.metamethod(right, event)) ? handler : null;
  }

  private static LuaError wrongType(
      Vm vm, String action, @Nullable Object value, @Nullable Origin origin) {
    String found = "a " + Values.typeName(value) + " value";
    return vm.error(
        0, "attempt to " + action + " " + (origin == null ? found : origin + " (" + found + ")"));
  }
}
