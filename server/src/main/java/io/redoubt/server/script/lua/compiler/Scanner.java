package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.Numbers;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits source into tokens. */
final class Scanner {
  private static final Set<String> KEYWORDS =
      Set.of(
          ("and break do else elseif end false for function if in local nil not or repeat return"
                  + " then true until while")
              .split(" "));
  private static final List<String> LONG_SYMBOLS = List.of("...", "..", "==", "~=", "<=", ">=");
  private static final int END = -1;
  private static final int MAX_QUOTED = 200;

  private final String chunkName;
  private final String source;

  /** Compiling is paid for by the length of the source. */
  private final Budget unlimited = new Budget(Long.MAX_VALUE, Long.MAX_VALUE);

  private int at;
  private int line = 1;

  Scanner(String chunkName, String source) {
    this.chunkName = chunkName;
    this.source = source;
  }

  Token next() {
    skipBlanks();
    int first = peek(0);
    if (first == END) {
      return symbol(Token.END);
    }
    if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
      return number();
    }
    if (isWordPart(first)) {
      int start = at;
      skipWord();
      String word = source.substring(start, at);
      return KEYWORDS.contains(word) ? symbol(word) : new Token(Token.NAME, word, null, line);
    }
    if (first == '"' || first == '\'') {
      return quoted();
    }
    if (first == '[' && (peek(1) == '[' || peek(1) == '=')) {
      int start = at;
      int level = bracketLevel('[');
      if (level < 0) {
        throw error("invalid long string delimiter", "[" + "=".repeat(-level - 1));
      }
      String text = bracketed(level, "string");
      return new Token(Token.LITERAL, source.substring(start, at), text, line);
    }
    for (String symbol : LONG_SYMBOLS) {
      if (source.startsWith(symbol, at)) {
        at += symbol.length();
        return symbol(symbol);
      }
    }
    at++;
    return symbol(first < ' ' || first == 127 ? "char(" + first + ")" : Character.toString(first));
  }

  LuaError error(String message, @Nullable String near) {
    String quoted =
        near == null
            ? ""
            : " near '" + near.substring(0, Math.min(near.length(), MAX_QUOTED)) + "'";
    return new LuaError(chunkName + ":" + line + ": " + message + quoted);
  }

  private Token symbol(String kind) {
    return new Token(kind, kind, null, line);
  }

  private void skipBlanks() {
    while (true) {
      if (atNewline()) {
        skipNewline();
      } else if (peek(0) == ' ' || (peek(0) >= '\t' && peek(0) <= '\f')) {
        at++;
      } else if (peek(0) == '-' && peek(1) == '-') {
        at += 2;
        skipComment();
      } else {
        return;
      }
    }
  }

  private void skipComment() {
    int level = peek(0) == '[' ? bracketLevel('[') : -1;
    if (level >= 0) {
      bracketed(level, "comment");
      return;
    }
    while (peek(0) != END && !atNewline()) {
      at++;
    }
  }

  private Token number() {
    int start = at;
    while (isDigit(peek(0)) || peek(0) == '.') {
      at++;
    }
    if ((peek(0) == 'e' || peek(0) == 'E') && (peek(1) == '+' || peek(1) == '-')) {
      at += 2;
    }
    skipWord();
    String text = source.substring(start, at);
    Double value = Numbers.parse(text, unlimited);
    if (value == null) {
      throw error("malformed number", text);
    }
    return new Token(Token.LITERAL, text, value, line);
  }

  private Token quoted() {
    char quote = source.charAt(at++);
    StringBuilder text = new StringBuilder().append(quote);
    while (peek(0) != quote) {
      if (peek(0) == END || atNewline()) {
        throw error("unfinished string", atNewline() ? text.toString() : Token.END);
      }
      char next = source.charAt(at++);
      if (next != '\\') {
        text.append(next);
      } else if (peek(0) != END) {
        text.append(escape(text));
      }
    }
    at++;
    String value = text.substring(1);
    return new Token(Token.LITERAL, text.append(quote).toString(), value, line);
  }

  private char escape(StringBuilder soFar) {
    if (atNewline()) {
      skipNewline();
      return '\n';
    }
    if (!isDigit(peek(0))) {
      char letter = source.charAt(at++);
      int known = "abfnrtv".indexOf(letter);
      return known < 0 ? letter : "\007\b\f\n\r\t\013".charAt(known);
    }
    int code = 0;
    for (int digits = 0; digits < 3 && isDigit(peek(0)); digits++) {
      code = 10 * code + source.charAt(at++) - '0';
    }
    if (code > 0xff) {
      throw error("escape sequence too large", soFar.toString());
    }
    return (char) code;
  }

  /**
   * The number of equals signs between this bracket and its twin, or -1 less it if none follows.
   */
  private int bracketLevel(char bracket) {
    int level = 0;
    while (peek(level + 1) == '=') {
      level++;
    }
    return peek(level + 1) == bracket ? level : -level - 1;
  }

  private String bracketed(int level, String what) {
    at += level + 2;
    if (atNewline()) {
      skipNewline();
    }
    StringBuilder text = new StringBuilder();
    while (peek(0) != ']' || bracketLevel(']') != level) {
      if (peek(0) == END) {
        throw error("unfinished long " + what, Token.END);
      } else if (level == 0 && peek(0) == '[' && peek(1) == '[') {
        throw error("nesting of [[...]] is deprecated", "[");
      } else if (atNewline()) {
        skipNewline();
        text.append('\n');
      } else {
        text.append(source.charAt(at++));
      }
    }
    at += level + 2;
    return text.toString();
  }

  private boolean atNewline() {
    return peek(0) == '\n' || peek(0) == '\r';
  }

  private void skipNewline() {
    char first = source.charAt(at++);
    if (atNewline() && peek(0) != first) {
      at++;
    }
    line++;
  }

  private void skipWord() {
    while (isWordPart(peek(0))) {
      at++;
    }
  }

  private int peek(int ahead) {
    return at + ahead < source.length() ? source.charAt(at + ahead) : END;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(int c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }
}
