package io.redoubt.server.script.lua.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.NullPointer;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call of {@code cjson.decode}. */
final class JsonDecoder {
  /** The letters that follow a backslash, and what each stands for. */
  static final String ESCAPES = "\"\\/bfnrt";

  static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private static final int TOKEN_STEPS = 4;
  private static final String SYMBOLS = "{}[]:,";
  private static final List<String> SYMBOL_NAMES =
      List.of("T_OBJ_BEGIN", "T_OBJ_END", "T_ARR_BEGIN", "T_ARR_END", "T_COLON", "T_COMMA");

  /** How the numbers begin that C reads, but JSON does not allow. */
  private static final Pattern LENIENT_NUMBER = Pattern.compile("(?i)\\+|-?(?:0[x\\d]|inf|nan)");

  private final Arguments in;
  private final JsonSettings settings;
  private final String text;
  private int at;

  // The current token: where it starts, what errors call it, and its value if it has one.
  private int start;
  private String kind = "";
  private @Nullable Object scalar;

  JsonDecoder(Arguments in, JsonSettings settings) {
    this.in = in;
    this.settings = settings;
    text = in.string(1);
  }

  Object run() {
    if (text.length() >= 2 && (peek(0) == 0 || peek(1) == 0)) {
      throw in.error("JSON parser does not support UTF-16 or UTF-32");
    }
    in.budget().spend(text.length() / 2);
    advance();
    Object value = value(1);
    advance();
    expect("T_END", "the end");
    return value;
  }

  private Object value(int depth) {
    if (scalar != null) {
      return scalar;
    }
    boolean isObject = kind.equals("T_OBJ_BEGIN");
    if (!isObject) {
      expect("T_ARR_BEGIN", "value");
    }
    if (depth > settings.decodeDepth) {
      throw in.error("Found too many nested data structures (" + depth + ") at character " + at);
    }
    in.vm().descend();
    LuaTable table = new LuaTable(in.budget());
    String closer = isObject ? "T_OBJ_END" : "T_ARR_END";
    advance();
    for (int index = 1; !kind.equals(closer); index++) {
      if (index > 1) {
        expect("T_COMMA", isObject ? "comma or object end" : "comma or array end");
        advance();
      }
      if (isObject) {
        table.put(key(), value(depth + 1));
      } else {
        table.put(index, value(depth + 1));
      }
      advance();
    }
    in.vm().ascend();
    return table;
  }

  private Object key() {
    expect("T_STRING", "object key string");
    Object key = requireNonNull(scalar);
    advance();
    expect("T_COLON", "colon");
    advance();
    return key;
  }

  private void expect(String wanted, String description) {
    if (!kind.equals(wanted)) {
      throw in.error(
          "Expected " + description + " but found " + kind + " at character " + (start + 1));
    }
  }

  private void advance() {
    in.budget().spend(TOKEN_STEPS);
    while (peek(0) == ' ' || peek(0) == '\t' || peek(0) == '\n' || peek(0) == '\r') {
      at++;
    }
    start = at;
    scalar = null;
    char first = peek(0);
    if (first == 0) {
      kind = "T_END";
    } else if (SYMBOLS.indexOf(first) >= 0) {
      kind = SYMBOL_NAMES.get(SYMBOLS.indexOf(first));
      at++;
    } else if (first == '"') {
      string();
    } else if (!word("true", "T_BOOLEAN", true)
        && !word("false", "T_BOOLEAN", false)
        && !word("null", "T_NULL", NullPointer.VALUE)) {
      number(first == '-' || (first >= '0' && first <= '9'));
    }
  }

  private boolean word(String word, String wordKind, Object value) {
    boolean present = text.startsWith(word, at);
    if (present) {
      accept(wordKind, value, at + word.length());
    }
    return present;
  }

  private void number(boolean startsAsJson) {
    boolean isStrict = settings.decodeInvalid == JsonSettings.Choice.OFF;
    boolean isLenient =
        (isStrict || !startsAsJson)
            && LENIENT_NUMBER.matcher(text).region(at, text.length()).lookingAt();
    boolean allowed = isLenient ? !isStrict : startsAsJson;
    Numbers.Prefix number = allowed ? Numbers.parsePrefix(text, at, in.budget()) : null;
    if (number != null) {
      accept("T_NUMBER", number.value(), number.end());
    } else {
      kind = allowed || startsAsJson ? "invalid number" : "invalid token";
    }
  }

  private void string() {
    TextBuffer value = new TextBuffer(in.budget());
    at++;
    while (peek(0) != '"') {
      int run = at;
      while (peek(0) != '"' && peek(0) != '\\' && peek(0) != 0) {
        at++;
      }
      value.add(text.substring(run, at));
      String problem =
          peek(0) == 0 ? "unexpected end of string" : peek(0) == '\\' ? escape(value) : null;
      if (problem != null) {
        kind = problem;
        start = at;
        return;
      }
    }
    accept("T_STRING", value.finish(), at + 1);
  }

  /** Returns what is wrong with it, or null. */
  private @Nullable String escape(TextBuffer value) {
    int known = ESCAPES.indexOf(peek(1));
    if (known >= 0) {
      value.add(ESCAPED.charAt(known));
      at += 2;
      return null;
    }
    if (peek(1) != 'u') {
      return "invalid escape code";
    }
    int first = codeUnit(0);
    int second = Character.isHighSurrogate((char) first) ? codeUnit(6) : -1;
    boolean isPair = Character.isLowSurrogate((char) second);
    if (first < 0 || (Character.isSurrogate((char) first) && !isPair)) {
      return "invalid unicode escape code";
    }
    int codePoint = isPair ? Character.toCodePoint((char) first, (char) second) : first;
    value.add(new String(Character.toString(codePoint).getBytes(UTF_8), ISO_8859_1));
    at += isPair ? 12 : 6;
    return null;
  }

  /** The value of the Unicode escape that starts so far ahead, or -1. */
  private int codeUnit(int ahead) {
    boolean isValid = peek(ahead) == '\\' && peek(ahead + 1) == 'u';
    for (int i = 2; i < 6; i++) {
      isValid &= HexFormat.isHexDigit(peek(ahead + i));
    }
    return isValid ? HexFormat.fromHexDigits(text, at + ahead + 2, at + ahead + 6) : -1;
  }

  private void accept(String tokenKind, Object value, int end) {
    kind = tokenKind;
    scalar = value;
    at = end;
  }

  private char peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : 0;
  }
}
