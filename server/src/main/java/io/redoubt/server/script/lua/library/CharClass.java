package io.redoubt.server.script.lua.library;

import com.google.common.base.CharMatcher;
import java.util.HexFormat;

/** The classes of characters that a pattern names with {@code %}, as in C's default locale. */
final class CharClass {
  static final CharMatcher SPACE = CharMatcher.anyOf(" \t\n\013\f\r");

  private CharClass() {}

  /** A capital names the complement, and anything but a class stands for itself. */
  static boolean contains(char name, char c) {
    boolean isMember;
    switch (isUpper(name) ? name + ('a' - 'A') : name) {
      case 'a' -> isMember = isLetter(c);
      case 'c' -> isMember = c < ' ' || c == 127;
      case 'd' -> isMember = isDigit(c);
      case 'l' -> isMember = isLower(c);
      case 'p' -> isMember = c > ' ' && c < 127 && !isLetter(c) && !isDigit(c);
      case 's' -> isMember = SPACE.matches(c);
      case 'u' -> isMember = isUpper(c);
      case 'w' -> isMember = isLetter(c) || isDigit(c);
      case 'x' -> isMember = HexFormat.isHexDigit(c);
      case 'z' -> isMember = c == 0;
      default -> {
        return name == c;
      }
    }
    return isMember != isUpper(name);
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLetter(char c) {
    return isLower(c) || isUpper(c);
  }

  private static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }

  private static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }
}
