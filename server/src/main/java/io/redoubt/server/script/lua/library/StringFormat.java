package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import io.redoubt.server.script.lua.runtime.Values;
import java.util.Locale;

/** One conversion of {@code string.format}, as C's {@code printf} makes it. */
final class StringFormat {
  private static final String FLAGS = "-+ #0";
  private static final int CONVERSION_STEPS = 20;

  /** A string this long is given whole, unless a precision cuts it. */
  private static final int LONG_STRING = 100;

  private final Arguments in;
  private final String template;
  private int at;
  private String flags = "";
  private int width;

  /** Negative if none is given. */
  private int precision;

  private StringFormat(Arguments in) {
    this.in = in;
    template = in.string(1);
  }

  static Object format(Arguments in) {
    return new StringFormat(in).run();
  }

  private String run() {
    TextBuffer out = new TextBuffer(in.budget());
    int argument = 1;
    while (at < template.length()) {
      char next = template.charAt(at++);
      if (next != '%' || skip('%')) {
        out.add(next);
        continue;
      }
      in.check(++argument <= in.count(), argument, "no value");
      in.budget().spend(CONVERSION_STEPS);
      readModifiers();
      char conversion = peek();
      at++;
      if (conversion == 'q') {
        quote(in.string(argument), out);
      } else {
        out.add(convert(conversion, argument));
      }
    }
    return out.finish();
  }

  private void readModifiers() {
    int start = at;
    while (FLAGS.indexOf(peek()) >= 0) {
      at++;
    }
    if (at - start > FLAGS.length()) {
      throw in.error("invalid format (repeated flags)");
    }
    flags = template.substring(start, at);
    width = readNumber();
    precision = skip('.') ? readNumber() : -1;
  }

  private int readNumber() {
    int value = 0;
    for (int digits = 0; peek() >= '0' && peek() <= '9'; digits++) {
      if (digits == 2) {
        throw in.error("invalid format (width or precision too long)");
      }
      value = 10 * value + template.charAt(at++) - '0';
    }
    return value;
  }

  private String convert(char conversion, int argument) {
    return switch (conversion) {
      case 'c' -> Values.asCString(pad("", Character.toString(in.integer(argument) & 0xff), false));
      case 'd', 'i' -> signed(Numbers.truncate(in.number(argument)));
      case 'o', 'u', 'x' -> unsigned(in.number(argument), conversion);
      case 'X' -> unsigned(in.number(argument), 'x').toUpperCase(Locale.ROOT);
      case 'e', 'f', 'g' -> real(in.number(argument), conversion);
      case 'E', 'G' ->
          real(in.number(argument), Character.toLowerCase(conversion)).toUpperCase(Locale.ROOT);
      case 's' -> string(in.string(argument));
      default ->
          throw in.error(
              "invalid option '%" + (conversion == 0 ? "" : conversion) + "' to 'format'");
    };
  }

  private String signed(long value) {
    return pad(sign(value < 0), digits(value < 0 ? -value : value, 10), precision < 0);
  }

  private String unsigned(double number, char conversion) {
    long value = Numbers.truncateUnsigned(number);
    String digits = digits(value, conversion == 'o' ? 8 : conversion == 'x' ? 16 : 10);
    String prefix = "";
    if (has('#') && conversion == 'x' && value != 0) {
      prefix = "0x";
    } else if (has('#') && conversion == 'o' && !digits.startsWith("0")) {
      prefix = "0";
    }
    return pad(prefix, digits, precision < 0);
  }

  private String digits(long magnitude, int radix) {
    String digits = magnitude == 0 && precision == 0 ? "" : Long.toUnsignedString(magnitude, radix);
    return "0".repeat(Math.max(0, precision - digits.length())) + digits;
  }

  private String real(double value, char style) {
    String digits =
        Numbers.magnitude(value, style, precision < 0 ? 6 : precision, has('#'), in.budget());
    return pad(sign(Numbers.isNegative(value)), digits, Double.isFinite(value));
  }

  private String string(String text) {
    if (precision < 0 && text.length() >= LONG_STRING) {
      return text;
    }
    String cut = precision >= 0 && precision < text.length() ? text.substring(0, precision) : text;
    return pad("", Values.asCString(cut), false);
  }

  private static void quote(String text, TextBuffer out) {
    out.add('"');
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '"', '\\', '\n' -> out.add("\\" + next);
        case '\r' -> out.add("\\r");
        case 0 -> out.add("\\000");
        default -> out.add(next);
      }
    }
    out.add('"');
  }

  private String sign(boolean isNegative) {
    return isNegative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
  }

  private String pad(String prefix, String body, boolean mayFillWithZeros) {
    int missing = Math.max(0, width - prefix.length() - body.length());
    if (has('-')) {
      return prefix + body + " ".repeat(missing);
    }
    return has('0') && mayFillWithZeros
        ? prefix + "0".repeat(missing) + body
        : " ".repeat(missing) + prefix + body;
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }

  private boolean skip(char expected) {
    boolean present = peek() == expected;
    at += present ? 1 : 0;
    return present;
  }

  private char peek() {
    return at < template.length() ? template.charAt(at) : 0;
  }
}
