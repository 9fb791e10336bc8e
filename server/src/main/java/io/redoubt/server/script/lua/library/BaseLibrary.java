package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Builtin;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.Operators;
import io.redoubt.server.script.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/** The global functions. */
final class BaseLibrary {
  /** The most values that a function written in C can take or return. */
  static final int MAX_RESULTS = 8000;

  private static final Builtin NEXT = new Builtin("next", BaseLibrary::next);
  private static final Builtin NEXT_INDEX = new Builtin("ipairs.next", BaseLibrary::nextIndex);

  private BaseLibrary() {}

  static Library addTo(Library globals) {
    return globals
        .function("assert", BaseLibrary::assertTrue)
        .function("collectgarbage", BaseLibrary::collectGarbage)
        .function("error", BaseLibrary::error)
        .function("gcinfo", in -> Math.floor(kilobytesInUse(in)))
        .function("getmetatable", BaseLibrary::getMetatable)
        .function("ipairs", in -> Values.of(NEXT_INDEX, in.table(1), 0.0))
        .function("load", Loader::load)
        .function("loadstring", Loader::loadString)
        .constant("next", NEXT)
        .function("pairs", in -> Values.of(NEXT, in.table(1), null))
        .function("pcall", in -> in.vm().protectedCall(in.any(1), in.from(2)))
        .function("rawequal", in -> Operators.rawEqual(in.vm(), in.any(1), in.any(2)))
        .function("rawget", in -> in.table(1).get(in.any(2)))
        .function("rawset", BaseLibrary::rawSet)
        .function("select", BaseLibrary::select)
        .function("setmetatable", BaseLibrary::setMetatable)
        .function("tonumber", BaseLibrary::toNumber)
        .function("tostring", BaseLibrary::toText)
        .function("type", in -> Values.typeName(in.any(1)))
        .function("unpack", BaseLibrary::unpack)
        .function("xpcall", BaseLibrary::callWithHandler);
  }

  private static Object assertTrue(Arguments in) {
    if (!Values.isTrue(in.any(1))) {
      throw in.error(in.string(2, "assertion failed!"));
    }
    return in.from(1);
  }

  private static Object error(Arguments in) {
    int level = in.integer(2, 1);
    String message = level > 0 ? in.vm().toText(in.get(1)) : null;
    throw message == null ? new LuaError(in.get(1)) : in.vm().error(level, message);
  }

  private static Object callWithHandler(Arguments in) {
    Object handler = in.any(2);
    @Nullable Object[] outcome = in.vm().protectedCall(in.get(1), Values.NONE);
    if (Values.isTrue(outcome[0])) {
      return outcome;
    }
    @Nullable Object[] handled = in.vm().protectedCall(handler, Values.of(outcome[1]));
    return Values.of(
        false, Values.isTrue(handled[0]) ? Values.at(handled, 1) : "error in error handling");
  }

  private static Object collectGarbage(Arguments in) {
    String option = in.string(1, "collect");
    switch (option) {
      case "count" -> {
        return kilobytesInUse(in);
      }
      case "collect", "step" -> in.vm().collect();
      case "stop", "restart", "setpause", "setstepmul" -> {}
      default -> throw in.bad(1, "invalid option '" + option + "'");
    }
    return option.equals("step") ? (Object) true : (Object) 0.0;
  }

  private static double kilobytesInUse(Arguments in) {
    return in.budget().bytesInUse() / 1024.0;
  }

  private static @Nullable Object getMetatable(Arguments in) {
    Object mask = in.vm().metamethod(in.any(1), "__metatable");
    return mask != null ? mask : in.vm().metatable(in.get(1));
  }

  private static Object setMetatable(Arguments in) {
    LuaTable table = in.table(1);
    Object metatable = in.get(2);
    boolean isValid = in.count() > 1 && (metatable == null || metatable instanceof LuaTable);
    in.check(isValid, 2, "nil or table expected");
    if (in.vm().metamethod(table, "__metatable") != null) {
      throw in.error("cannot change a protected metatable");
    }
    in.vm().checkWritable(table);
    table.setMetatable((LuaTable) metatable);
    return table;
  }

  private static Object rawSet(Arguments in) {
    in.vm().rawSet(in.table(1), in.any(2), in.any(3));
    return in.table(1);
  }

  private static @Nullable Object next(Arguments in) {
    LuaTable table = in.table(1);
    Object key = in.get(2);
    int previous = key == null ? -1 : table.placeOf(key);
    if (key != null && previous < 0) {
      throw in.vm().error(0, "invalid key to 'next'");
    }
    int place = table.seek(previous + 1);
    return place < 0 ? null : Values.of(table.keyAt(place), table.valueAt(place));
  }

  private static Object nextIndex(Arguments in) {
    int index = in.integer(2) + 1;
    Object value = in.table(1).get(index);
    return value == null ? Values.NONE : Values.of((double) index, value);
  }

  private static Object select(Arguments in) {
    if (in.get(1) instanceof String text && text.startsWith("#")) {
      return in.count() - 1.0;
    }
    int index = in.integer(1);
    int first = index < 0 ? in.count() + index : Math.min(index, in.count());
    in.check(first >= 1, 1, "index out of range");
    return in.from(first + 1);
  }

  private static Object unpack(Arguments in) {
    LuaTable table = in.table(1);
    int first = in.integer(2, 1);
    long count = Math.max(0, (long) in.integer(3, table.length()) - first + 1);
    if (count + in.count() > MAX_RESULTS) {
      throw in.error("too many results to unpack");
    }
    in.budget().spend(count);
    @Nullable Object[] values = new Object[(int) count];
    for (int i = 0; i < count; i++) {
      values[i] = table.get(first + i);
    }
    return values;
  }

  private static @Nullable Object toText(Arguments in) {
    Object value = in.any(1);
    Object handler = in.vm().metamethod(value, "__tostring");
    if (handler != null) {
      return Values.first(in.vm().call(handler, value));
    }
    String text = in.vm().toText(value);
    if (text == null) {
      text = value == null ? "nil" : value.toString();
      in.budget().allocateString(text.length());
    }
    return text;
  }

  private static @Nullable Object toNumber(Arguments in) {
    int base = in.integer(2, 10);
    if (base == 10) {
      return in.vm().toNumber(in.any(1));
    }
    String text = in.string(1);
    in.check(base >= 2 && base <= 36, 2, "base out of range");
    in.budget().spend(text.length());
    return parseUnsigned(CharClass.SPACE.trimFrom(text), base);
  }

  /** As C's {@code strtoul}, which saturates, and negates modulo 2^64. */
  private static @Nullable Double parseUnsigned(String text, int base) {
    int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    if (base == 16 && text.regionMatches(true, at, "0x", 0, 2)) {
      at += 2;
    }
    if (at == text.length()) {
      return null;
    }
    long value = 0;
    boolean overflows = false;
    for (; at < text.length(); at++) {
      int digit = Character.digit(text.charAt(at), base);
      if (digit < 0) {
        return null;
      }
      overflows |= Long.compareUnsigned(value, Long.divideUnsigned(-1L - digit, base)) > 0;
      value = value * base + digit;
    }
    return overflows ? 0x1p64 : Numbers.ofUnsigned(text.startsWith("-") ? -value : value);
  }
}
