package io.redoubt.server.script.lua.library;

import com.google.common.base.Ascii;
import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** {@code string}. Letters are those of ASCII. */
final class StringLibrary {
  static final LuaTable TABLE =
      new Library("string")
          .function("byte", StringLibrary::codes)
          .function("char", StringLibrary::fromCodes)
          .function("find", in -> Searches.find(in, true))
          .function("format", StringFormat::format)
          .function("gfind", Searches::iterate)
          .function("gmatch", Searches::iterate)
          .function("gsub", Searches::substitute)
          .function("len", in -> (double) in.string(1).length())
          .function("lower", in -> convert(in, Ascii::toLowerCase))
          .function("match", in -> Searches.find(in, false))
          .function("rep", StringLibrary::repeat)
          .function("reverse", in -> convert(in, s -> new StringBuilder(s).reverse().toString()))
          .function("sub", StringLibrary::substring)
          .function("upper", in -> convert(in, Ascii::toUpperCase))
          .build();

  private StringLibrary() {}

  /** The offset at which a range starts, given its first index, which may count from the end. */
  static int startOf(int index, String text) {
    return Math.min(text.length(), Math.max(0, index < 0 ? text.length() + index : index - 1));
  }

  private static int endOf(int index, String text) {
    return Math.min(text.length(), index < 0 ? text.length() + index + 1 : index);
  }

  private static Object substring(Arguments in) {
    String text = in.string(1);
    int from = startOf(in.integer(2), text);
    return in.vm().substring(text, from, Math.max(from, endOf(in.integer(3, -1), text)));
  }

  private static Object codes(Arguments in) {
    String text = in.string(1);
    int first = in.integer(2, 1);
    int from = startOf(first, text);
    int count = Math.max(0, endOf(in.integer(3, first), text) - from);
    if (count + in.count() > BaseLibrary.MAX_RESULTS) {
      throw in.error("stack overflow (string slice too long)");
    }
    in.budget().spend(count);
    Object[] codes = new Object[count];
    Arrays.setAll(codes, i -> (double) text.charAt(from + i));
    return codes;
  }

  private static Object fromCodes(Arguments in) {
    TextBuffer text = new TextBuffer(in.budget());
    for (int i = 1; i <= in.count(); i++) {
      int code = in.integer(i);
      in.check(code >= 0 && code <= 0xff, i, "invalid value");
      text.add(code);
    }
    return text.finish();
  }

  private static Object repeat(Arguments in) {
    String text = in.string(1);
    int times = Math.max(0, in.integer(2));
    in.budget().allocateString((long) text.length() * times);
    return times == 1 ? text : text.repeat(times);
  }

  private static Object convert(Arguments in, UnaryOperator<String> conversion) {
    String text = in.string(1);
    in.budget().spend(text.length() / 2);
    in.budget().allocateString(text.length());
    return conversion.apply(text);
  }
}
