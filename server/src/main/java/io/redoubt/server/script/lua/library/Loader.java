package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.compiler.Chunk;
import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.LuaFunction;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import org.jspecify.annotations.Nullable;

/** {@code load} and {@code loadstring}. They take source, and never compiled code. */
final class Loader {
  private static final int STEPS_PER_SOURCE_BYTE = 30;
  private static final int MAX_NAME = 43;

  private Loader() {}

  static Object loadString(Arguments in) {
    String source = in.string(1);
    return compile(in, source, in.string(2, source));
  }

  static Object load(Arguments in) {
    LuaFunction reader = in.function(1);
    TextBuffer source = new TextBuffer(in.budget());
    in.vm().hold(source);
    while (true) {
      @Nullable Object[] outcome = in.vm().protectedCall(reader, Values.NONE);
      Object result = Values.at(outcome, 1);
      if (!Values.isTrue(outcome[0])) {
        return Values.of(null, result);
      }
      String piece = result == null ? "" : in.vm().toText(result);
      if (piece == null) {
        return Values.of(null, in.error("reader function must return a string").value());
      }
      if (piece.isEmpty()) {
        return compile(in, source.finish(), in.string(2, "=(load)"));
      }
      source.add(piece);
    }
  }

  private static Object compile(Arguments in, String source, String name) {
    Budget budget = in.budget();
    budget.spend((long) STEPS_PER_SOURCE_BYTE * source.length());
    budget.pin(Budget.OBJECT_BYTES + (long) Chunk.BYTES_PER_SOURCE_BYTE * source.length());
    try {
      return Chunk.compile(shorten(name), source).instantiate(budget);
    } catch (LuaError syntax) {
      budget.spend(Vm.ERROR_STEPS);
      return Values.of(null, syntax.value());
    }
  }

  /** A chunk's name as errors show it. */
  private static String shorten(String name) {
    String start = name.substring(0, Math.min(name.length(), MAX_NAME));
    if (name.startsWith("=") || name.startsWith("@")) {
      return start.substring(1);
    }
    String shown = start.lines().findFirst().orElse("");
    return "[string \"" + shown + (shown.length() < name.length() ? "..." : "") + "\"]";
  }
}
