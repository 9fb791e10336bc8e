package io.redoubt.server.script.lua.library;

import static io.redoubt.server.script.lua.library.PatternMatcher.NO_MATCH;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.Builtin;
import io.redoubt.server.script.lua.runtime.LuaFunction;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Operators;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import io.redoubt.server.script.lua.runtime.Values;
import io.redoubt.server.script.lua.runtime.Vm;
import org.jspecify.annotations.Nullable;

/** {@code string.find}, {@code match}, {@code gmatch} and {@code gsub}. */
final class Searches {
  private static final CharMatcher SPECIAL = CharMatcher.anyOf("^$*+?.([%-");

  private Searches() {}

  /** {@code find} gives the match's position before its captures, and {@code match} does not. */
  static @Nullable Object find(Arguments in, boolean withPosition) {
    String text = in.string(1);
    String pattern = in.string(2);
    int first = StringLibrary.startOf(in.integer(3, 1), text);
    in.budget().spend(pattern.length());
    if (withPosition
        && (Values.isTrue(in.get(4)) || SPECIAL.matchesNoneOf(Values.asCString(pattern)))) {
      return findPlain(text, pattern, first, in.budget());
    }
    PatternMatcher matcher = new PatternMatcher(in, text, pattern);
    int anchor = pattern.startsWith("^") ? 1 : 0;
    for (int start = first; start <= (anchor == 1 ? first : text.length()); start++) {
      int end = matcher.matchAt(start, anchor);
      if (end != NO_MATCH) {
        Object[] captures = matcher.captures(start, end, !withPosition);
        return withPosition
            ? Values.prepend(start + 1.0, Values.prepend((double) end, captures))
            : captures;
      }
    }
    return null;
  }

  static Object iterate(Arguments in) {
    String text = in.string(1);
    String pattern = in.string(2);
    int[] resumeAt = {0};
    return new Builtin(
        in.budget(),
        new Object[] {text, pattern},
        call -> {
          PatternMatcher matcher = new PatternMatcher(call, text, pattern);
          for (int start = resumeAt[0]; start <= text.length(); start++) {
            int end = matcher.matchAt(start, 0);
            if (end != NO_MATCH) {
              resumeAt[0] = Math.max(end, start + 1);
              return matcher.captures(start, end, true);
            }
          }
          return Values.NONE;
        });
  }

  static Object substitute(Arguments in) {
    String text = in.string(1);
    String pattern = in.string(2);
    String template = in.vm().toText(in.get(3));
    int most = in.integer(4, Integer.MAX_VALUE);
    in.check(
        template != null || in.get(3) instanceof LuaTable || in.get(3) instanceof LuaFunction,
        3,
        "string/function/table expected");
    PatternMatcher matcher = new PatternMatcher(in, text, pattern);
    int anchor = pattern.startsWith("^") ? 1 : 0;
    TextBuffer out = new TextBuffer(in.budget());
    in.vm().hold(out);
    int copied = 0;
    int count = 0;
    for (int at = 0; count < most && at <= (anchor == 1 ? 0 : text.length()); ) {
      int end = matcher.matchAt(at, anchor);
      if (end != NO_MATCH) {
        count++;
        out.add(text.substring(copied, at));
        if (template != null) {
          expand(in, template, matcher, text, at, end, out);
        } else {
          String replacement = lookUp(in, matcher, at, end);
          out.add(replacement == null ? text.substring(at, end) : replacement);
        }
        copied = end;
      }
      at = Math.max(end, at + 1);
    }
    out.add(text.substring(copied));
    return Values.of(out.finish(), (double) count);
  }

  private static @Nullable Object findPlain(String text, String wanted, int first, Budget budget) {
    for (int start = first; start + wanted.length() <= text.length(); start++) {
      int same = 0;
      while (same < wanted.length() && text.charAt(start + same) == wanted.charAt(same)) {
        same++;
      }
      budget.spend((same + 3) / 4 + (start % 4 == 0 ? 1 : 0));
      if (same == wanted.length()) {
        return Values.of(start + 1.0, (double) (start + same));
      }
    }
    return null;
  }

  private static void expand(
      Arguments in,
      String template,
      PatternMatcher matcher,
      String text,
      int from,
      int to,
      TextBuffer out) {
    for (int i = 0; i < template.length(); i++) {
      boolean isEscaped = template.charAt(i) == '%';
      i += isEscaped ? 1 : 0;
      char next = i < template.length() ? template.charAt(i) : 0;
      if (!isEscaped || !CharClass.isDigit(next)) {
        out.add(next);
      } else if (next == '0') {
        out.add(text.substring(from, to));
      } else {
        out.add(requireNonNull(in.vm().toText(matcher.capture(next - '1', from, to))));
      }
    }
  }

  /** Asks the table or the function. Null leaves the match as it is. */
  private static @Nullable String lookUp(Arguments in, PatternMatcher matcher, int from, int to) {
    Vm vm = in.vm();
    Object value =
        in.get(3) instanceof LuaTable table
            ? Operators.index(vm, table, matcher.capture(0, from, to), null)
            : Values.first(vm.call(in.get(3), matcher.captures(from, to, true)));
    String text = vm.toText(value);
    if (text == null && Values.isTrue(value)) {
      throw in.error("invalid replacement value (a " + Values.typeName(value) + ")");
    }
    return text;
  }
}
