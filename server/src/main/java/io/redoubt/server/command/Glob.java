package io.redoubt.server.command;

import io.redoubt.proto.wire.Bytes;
import java.util.function.LongConsumer;

/**
 * Redis's patterns: {@code *}, {@code ?}, classes such as {@code [^a-c]}, and backslash escapes.
 *
 * <p>Every element but a star takes one byte, so after a mismatch only the latest star needs to
 * take more. A match that would take work beyond a multiple of the text's length is refused.
 */
public final class Glob {
  private static final int NO_STAR = -1;

  /** In Redis, a pattern with more runs of stars before its end matches nothing. */
  private static final int MAX_STAR_RUNS = 1000;

  // Work is pattern bytes read in vain. With up to 256 bytes between stars it never runs out.
  private static final long FREE_WORK = 1 << 20;
  private static final long WORK_PER_BYTE = 256;

  private Glob() {}

  public static boolean matches(Bytes pattern, Bytes text, boolean ignoreCase) {
    return matches(pattern, text, ignoreCase, read -> {});
  }

  /** {@code meter} hears of the pattern's bytes as they are read, and may throw. */
  public static boolean matches(Bytes pattern, Bytes text, boolean ignoreCase, LongConsumer meter) {
    if (text.isEmpty()) {
      // In Redis, no run of several stars matches the empty text.
      return pattern.isEmpty() || pattern.is("*");
    }
    int next = 0;
    int afterStar = NO_STAR;
    int starEnd = 0;
    int starRuns = 0;
    long workLeft = FREE_WORK + WORK_PER_BYTE * text.length();
    for (int at = 0; at < text.length(); ) {
      if (holds(pattern, next, '*')) {
        meter.accept(1);
        afterStar = ++next;
        starEnd = at;
        if (afterStar == pattern.length()) {
          return true;
        }
        if (!holds(pattern, next, '*') && ++starRuns > MAX_STAR_RUNS) {
          return false;
        }
        continue;
      }
      int element = next;
      next = step(pattern, element, text.at(at++), ignoreCase);
      meter.accept(Math.max(next, ~next) - element);
      if (next < 0) {
        if (afterStar == NO_STAR) {
          return false;
        }
        workLeft -= ~next - afterStar;
        if (workLeft < 0) {
          throw new CommandException("ERR the pattern is too long to match against so long a key");
        }
        next = afterStar;
        at = ++starEnd;
      }
    }
    while (holds(pattern, next, '*')) {
      meter.accept(1);
      next++;
    }
    return next == pattern.length();
  }

  /** The index after the element at {@code index}, or its complement if that refuses the byte. */
  private static int step(Bytes pattern, int index, byte octet, boolean ignoreCase) {
    if (index == pattern.length()) {
      return ~index;
    }
    if (holds(pattern, index, '?')) {
      return index + 1;
    }
    if (holds(pattern, index, '[')) {
      return stepOverClass(pattern, index + 1, octet, ignoreCase);
    }
    int literal = isEscape(pattern, index) ? index + 1 : index;
    boolean same = fold(pattern.at(literal), ignoreCase) == fold(octet, ignoreCase);
    return same ? literal + 1 : ~(literal + 1);
  }

  /** A class that is never closed ends with the pattern. Ranges compare signed bytes. */
  private static int stepOverClass(Bytes pattern, int start, byte octet, boolean ignoreCase) {
    boolean negated = holds(pattern, start, '^');
    int folded = fold(octet, ignoreCase);
    boolean member = false;
    int at = negated ? start + 1 : start;
    for (; at < pattern.length() && pattern.at(at) != ']'; at++) {
      if (isEscape(pattern, at)) {
        member |= pattern.at(++at) == octet;
      } else {
        byte one = pattern.at(at);
        if (at + 2 < pattern.length() && pattern.at(at + 1) == '-') {
          at += 2;
        }
        byte other = pattern.at(at);
        member |=
            folded >= fold(Math.min(one, other), ignoreCase)
                && folded <= fold(Math.max(one, other), ignoreCase);
      }
    }
    int after = Math.min(at + 1, pattern.length());
    return member == negated ? ~after : after;
  }

  private static boolean isEscape(Bytes pattern, int index) {
    return pattern.at(index) == '\\' && index + 1 < pattern.length();
  }

  private static boolean holds(Bytes pattern, int index, char symbol) {
    return index < pattern.length() && pattern.at(index) == symbol;
  }

  private static int fold(int octet, boolean ignoreCase) {
    return ignoreCase ? Bytes.lowerCase(octet) : octet;
  }
}
