package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.Values;
import java.util.Arrays;

/** Matches a Lua pattern by backtracking. Every character that it looks at is paid for. */
final class PatternMatcher {
  static final int NO_MATCH = -1;

  private static final int MAX_CAPTURES = 32;

  // A capture's end, if it is not an offset.
  private static final int OPEN = -1;
  private static final int POSITION = -2;

  private final Arguments in;
  private final Budget budget;
  private final String text;
  private final String pattern;
  private final int[] starts = new int[MAX_CAPTURES];
  private final int[] ends = new int[MAX_CAPTURES];
  private int captures;

  PatternMatcher(Arguments in, String text, String pattern) {
    this.in = in;
    this.budget = in.budget();
    this.text = text;
    budget.spend(MAX_CAPTURES / 2 + pattern.length());
    this.pattern = Values.asCString(pattern);
  }

  /** Where a match of the pattern from {@code item} on, which starts at {@code offset}, ends. */
  int matchAt(int offset, int item) {
    captures = 0;
    return match(offset, item);
  }

  /** The captures of the last match. With none, the whole match if {@code orWhole}. */
  Object[] captures(int from, int to, boolean orWhole) {
    Object[] all = new Object[captures == 0 && orWhole ? 1 : captures];
    Arrays.setAll(all, index -> capture(index, from, to));
    return all;
  }

  Object capture(int index, int from, int to) {
    if (index >= captures) {
      if (index > 0) {
        throw in.error("invalid capture index");
      }
      return in.vm().substring(text, from, to);
    }
    if (ends[index] == OPEN) {
      throw in.error("unfinished capture");
    }
    return ends[index] == POSITION
        ? (Object) (starts[index] + 1.0)
        : in.vm().substring(text, starts[index], ends[index]);
  }

  private int match(int offset, int item) {
    in.vm().descend();
    int end = matchItems(offset, item);
    in.vm().ascend();
    return end;
  }

  private int matchItems(int offset, int firstItem) {
    int at = offset;
    int item = firstItem;
    while (at != NO_MATCH && item < pattern.length()) {
      budget.spend(1);
      char head = pattern.charAt(item);
      char next = patternAt(item + 1);
      if (head == '(') {
        return next == ')' ? open(at, item + 2, POSITION) : open(at, item + 1, OPEN);
      } else if (head == ')') {
        return close(at, item + 1);
      } else if (head == '$' && next == 0) {
        return at == text.length() ? at : NO_MATCH;
      } else if (head == '%' && next == 'b') {
        at = balanced(at, item + 2);
        item += 4;
      } else if (head == '%' && next == 'f') {
        at = frontier(at, item + 2);
        item = endOfClass(item + 2);
      } else if (head == '%' && CharClass.isDigit(next)) {
        at = sameAsCapture(at, next - '1');
        item += 2;
      } else {
        int end = endOfClass(item);
        char suffix = patternAt(end);
        if (suffix == '*' || suffix == '+' || suffix == '?') {
          return longest(at, item, end, suffix);
        } else if (suffix == '-') {
          return shortest(at, item, end);
        }
        at = accepts(at, item, end) ? at + 1 : NO_MATCH;
        item = end;
      }
    }
    return at;
  }

  private int longest(int at, int item, int end, char suffix) {
    int most = suffix == '?' ? 1 : Integer.MAX_VALUE;
    int count = 0;
    while (count < most && accepts(at + count, item, end)) {
      count++;
    }
    int result = NO_MATCH;
    for (; result == NO_MATCH && count >= (suffix == '+' ? 1 : 0); count--) {
      result = match(at + count, end + 1);
    }
    return result;
  }

  private int shortest(int offset, int item, int end) {
    for (int at = offset; ; at++) {
      int result = match(at, end + 1);
      if (result != NO_MATCH || !accepts(at, item, end)) {
        return result;
      }
    }
  }

  private int open(int at, int item, int kind) {
    if (captures == MAX_CAPTURES) {
      throw in.error("too many captures");
    }
    starts[captures] = at;
    ends[captures++] = kind;
    int result = match(at, item);
    captures -= result == NO_MATCH ? 1 : 0;
    return result;
  }

  private int close(int at, int item) {
    int index = captures - 1;
    while (index >= 0 && ends[index] != OPEN) {
      index--;
    }
    if (index < 0) {
      throw in.error("invalid pattern capture");
    }
    ends[index] = at;
    int result = match(at, item);
    if (result == NO_MATCH) {
      ends[index] = OPEN;
    }
    return result;
  }

  private int sameAsCapture(int at, int index) {
    if (index < 0 || index >= captures || ends[index] == OPEN) {
      throw in.error("invalid capture index");
    }
    if (ends[index] == POSITION) {
      return NO_MATCH;
    }
    int length = ends[index] - starts[index];
    budget.scan(length);
    return text.regionMatches(at, text, starts[index], length) ? at + length : NO_MATCH;
  }

  private int balanced(int offset, int item) {
    if (item + 1 >= pattern.length()) {
      throw in.error("unbalanced pattern");
    }
    char opener = pattern.charAt(item);
    char closer = pattern.charAt(item + 1);
    if (offset == text.length() || text.charAt(offset) != opener) {
      return NO_MATCH;
    }
    int open = 1;
    for (int at = offset + 1; at < text.length(); at++) {
      budget.spend(1);
      open += text.charAt(at) == closer ? -1 : text.charAt(at) == opener ? 1 : 0;
      if (open == 0) {
        return at + 1;
      }
    }
    return NO_MATCH;
  }

  private int frontier(int at, int item) {
    if (patternAt(item) != '[') {
      throw in.error("missing '[' after '%f' in pattern");
    }
    int end = endOfClass(item);
    char before = at == 0 ? 0 : text.charAt(at - 1);
    char after = at == text.length() ? 0 : text.charAt(at);
    return !inSet(before, item, end) && inSet(after, item, end) ? at : NO_MATCH;
  }

  /** The end of the item that stands for one character. */
  private int endOfClass(int item) {
    char head = pattern.charAt(item);
    if (head == '%' && item + 1 == pattern.length()) {
      throw in.error("malformed pattern (ends with '%')");
    }
    if (head != '[') {
      return item + (head == '%' ? 2 : 1);
    }
    int at = patternAt(item + 1) == '^' ? item + 2 : item + 1;
    do {
      if (at >= pattern.length()) {
        throw in.error("malformed pattern (missing ']')");
      }
      at += pattern.charAt(at) == '%' ? 2 : 1;
    } while (patternAt(at) != ']');
    budget.spend((at - item) / 2);
    return at + 1;
  }

  private boolean accepts(int at, int item, int end) {
    if (at >= text.length()) {
      return false;
    }
    budget.spend(1 + (end - item) / 2);
    char c = text.charAt(at);
    return switch (pattern.charAt(item)) {
      case '.' -> true;
      case '%' -> CharClass.contains(pattern.charAt(item + 1), c);
      case '[' -> inSet(c, item, end);
      default -> pattern.charAt(item) == c;
    };
  }

  private boolean inSet(char c, int item, int end) {
    boolean isComplement = pattern.charAt(item + 1) == '^';
    boolean found = false;
    int at = isComplement ? item + 2 : item + 1;
    while (!found && at < end - 1) {
      char first = pattern.charAt(at);
      if (first == '%') {
        found = CharClass.contains(pattern.charAt(at + 1), c);
        at += 2;
      } else if (pattern.charAt(at + 1) == '-' && at + 2 < end - 1) {
        found = first <= c && c <= pattern.charAt(at + 2);
        at += 3;
      } else {
        found = first == c;
        at++;
      }
    }
    return found != isComplement;
  }

  private char patternAt(int index) {
    return index < pattern.length() ? pattern.charAt(index) : 0;
  }
}
