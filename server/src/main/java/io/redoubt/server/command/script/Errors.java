package io.redoubt.server.command.script;

import com.google.common.base.CharMatcher;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.Values;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Errors between Redis's two forms: a line that starts with a code, and a table with {@code err}.
 */
final class Errors {
  private static final int MAX_LINE = 64 << 10;
  private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\r\n");

  private Errors() {}

  /** Text that is fit for a status or an error reply. */
  static String oneLine(String text) {
    String start = text.substring(0, Math.min(text.length(), MAX_LINE));
    return LINE_BREAK.replaceFrom(Values.asCString(start), ' ');
  }

  static LuaTable table(Budget budget, String line) {
    budget.allocateString(line.length());
    return Conversions.tagged(budget, "err", line);
  }

  /** What the {@code redis} library throws. */
  static LuaError thrown(Budget budget, String message) {
    return new LuaError(table(budget, "ERR " + message));
  }

  /** As {@code redis.error_reply} reads it: a message of one word gets the code ERR. */
  static String withCode(String message) {
    String line = Values.asCString(message.startsWith("-") ? message.substring(1) : message);
    return LINE_BREAK.trimTrailingFrom(line.contains(" ") ? line : "ERR " + line);
  }

  /** The line in an error table, or null if the value is something else. */
  static @Nullable String lineOf(@Nullable Object value) {
    return value instanceof LuaTable table && table.get("err") instanceof String line ? line : null;
  }

  /** The line for a value that a script threw. It runs none of the script's code. */
  static String describe(@Nullable Object thrown) {
    String line = lineOf(thrown);
    if (line != null) {
      return line;
    }
    if (thrown instanceof Double number) {
      Budget ample = new Budget(Long.MAX_VALUE, Long.MAX_VALUE);
      return "ERR " + Numbers.format(number, Numbers.PRECISION, ample);
    }
    return thrown instanceof LuaTable
        ? "ERR unknown error"
        : "ERR " + Objects.toString(thrown, "nil");
  }
}
