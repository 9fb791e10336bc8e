package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.LuaError;
import io.redoubt.server.script.lua.runtime.LuaFunction;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import io.redoubt.server.script.lua.runtime.Values;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One call of {@code cjson.encode}. */
final class JsonEncoder {
  private final Arguments in;
  private final JsonSettings settings;
  private final TextBuffer out;

  JsonEncoder(Arguments in, JsonSettings settings) {
    this.in = in;
    this.settings = settings;
    out = new TextBuffer(in.budget());
  }

  String run() {
    value(in.get(1), 1);
    return out.finish();
  }

  private void value(@Nullable Object value, int depth) {
    if (value instanceof String text) {
      string(text);
    } else if (value instanceof Double number) {
      number(number);
    } else if (value instanceof LuaTable table) {
      table(table, depth);
    } else if (value instanceof LuaFunction) {
      throw cannotSerialise(value, "type not supported");
    } else {
      out.add(value instanceof Boolean ? value.toString() : "null");
    }
  }

  private void table(LuaTable table, int depth) {
    if (depth > settings.encodeDepth) {
      throw in.error("Cannot serialise, excessive nesting (" + depth + ")");
    }
    in.vm().descend();
    int length = lengthAsArray(table);
    if (length > 0) {
      for (int i = 0; i < length; i++) {
        out.add(i == 0 ? '[' : ',');
        value(table.get(i + 1), depth + 1);
      }
      out.add(']');
    } else {
      out.add('{');
      int first = table.seek(0);
      for (int place = first; place >= 0; place = table.seek(place + 1)) {
        out.add(place == first ? "" : ",");
        key(table.keyAt(place));
        value(table.valueAt(place), depth + 1);
      }
      out.add('}');
    }
    in.vm().ascend();
  }

  /** Zero if the table is to be an object. */
  private int lengthAsArray(LuaTable table) {
    int largest = 0;
    long count = 0;
    for (int place = table.seek(0); place >= 0; place = table.seek(place + 1)) {
      if (!(table.keyAt(place) instanceof Double index) || index < 1 || index % 1 != 0) {
        return 0;
      }
      largest = Math.max(largest, index.intValue());
      count++;
    }
    boolean isSparse =
        settings.sparseRatio > 0
            && largest > count * settings.sparseRatio
            && largest > settings.sparseSafe;
    if (isSparse && settings.convertSparse == JsonSettings.Choice.OFF) {
      throw cannotSerialise(table, "excessively sparse array");
    }
    return isSparse ? 0 : largest;
  }

  private void key(Object key) {
    if (key instanceof String text) {
      string(text);
    } else if (key instanceof Double number) {
      out.add('"');
      number(number);
      out.add('"');
    } else {
      throw cannotSerialise(key, "table key must be a number or string");
    }
    out.add(':');
  }

  private void number(double number) {
    if (Double.isFinite(number) || settings.encodeInvalid == JsonSettings.Choice.ON) {
      out.add(Numbers.format(number, settings.precision, in.budget()));
    } else if (settings.encodeInvalid == JsonSettings.Choice.NULL) {
      out.add("null");
    } else {
      throw cannotSerialise(number, "must not be NaN or Inf");
    }
  }

  private void string(String text) {
    out.add('"');
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int known = next > '/' && next != '\\' ? -1 : JsonDecoder.ESCAPED.indexOf(next);
      if (known >= 0) {
        out.add('\\');
        out.add(JsonDecoder.ESCAPES.charAt(known));
      } else if (next < ' ' || next == 127) {
        out.add("\\u" + HexFormat.of().toHexDigits(next));
      } else {
        out.add(next);
      }
    }
    out.add('"');
  }

  private LuaError cannotSerialise(Object value, String reason) {
    return in.error("Cannot serialise " + Values.typeName(value) + ": " + reason);
  }
}
