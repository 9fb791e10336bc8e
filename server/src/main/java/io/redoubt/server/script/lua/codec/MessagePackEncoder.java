package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import org.jspecify.annotations.Nullable;

/** One call of {@code cmsgpack.pack}. Each value takes its shortest form. */
final class MessagePackEncoder {
  /** A table inside this many others becomes nil, which ends any cycle. */
  private static final int MAX_NESTING = 16;

  private final TextBuffer out;

  private MessagePackEncoder(Budget budget) {
    out = new TextBuffer(budget);
  }

  static Object pack(Arguments in) {
    in.check(in.count() > 0, 0, "MessagePack pack needs input.");
    MessagePackEncoder encoder = new MessagePackEncoder(in.budget());
    for (int i = 1; i <= in.count(); i++) {
      encoder.value(in.get(i), 0);
    }
    return encoder.out.finish();
  }

  private void value(@Nullable Object value, int nesting) {
    if (value instanceof String text) {
      string(text);
    } else if (value instanceof Double number) {
      number(number);
    } else if (value instanceof Boolean truth) {
      out.add(truth ? 0xc3 : 0xc2);
    } else if (value instanceof LuaTable table && nesting < MAX_NESTING) {
      table(table, nesting + 1);
    } else {
      out.add(0xc0);
    }
  }

  private void string(String text) {
    if (text.length() < 32) {
      out.add(0xa0 + text.length());
    } else {
      unsigned(0xd9, 1, text.length());
    }
    out.add(text);
  }

  private void number(double number) {
    long whole = Numbers.truncate(number);
    if ((double) whole != number) {
      if ((double) (float) number == number) {
        tagged(0xca, Float.floatToIntBits((float) number), Float.BYTES);
      } else {
        tagged(0xcb, Double.doubleToLongBits(number), Double.BYTES);
      }
    } else if (whole >= -32 && whole < 128) {
      out.add((int) whole);
    } else if (whole > 0) {
      unsigned(0xcc, 1, whole);
    } else {
      int size = 1;
      while (Binary.extendSign(whole, size) != whole) {
        size *= 2;
      }
      tagged(0xd0 + Integer.numberOfTrailingZeros(size), whole, size);
    }
  }

  private void table(LuaTable table, int nesting) {
    int count = 0;
    double largest = 0;
    for (int place = table.seek(0); place >= 0; place = table.seek(place + 1)) {
      count++;
      largest =
          table.keyAt(place) instanceof Double index && index >= 1 && index % 1 == 0
              ? Math.max(largest, index)
              : Double.POSITIVE_INFINITY;
    }
    boolean isArray = largest == count;
    if (count < 16) {
      out.add((isArray ? 0x90 : 0x80) + count);
    } else {
      unsigned(isArray ? 0xdc : 0xde, 2, count);
    }
    for (int place = table.seek(0); place >= 0; place = table.seek(place + 1)) {
      if (!isArray) {
        value(table.keyAt(place), nesting);
      }
      value(table.valueAt(place), nesting);
    }
  }

  /** The tags of a family are consecutive, and each takes twice the bytes of the one before. */
  private void unsigned(int tag, int size, long value) {
    if (size < Long.BYTES && value >>> (8 * size) != 0) {
      unsigned(tag + 1, 2 * size, value);
    } else {
      tagged(tag, value, size);
    }
  }

  private void tagged(int tag, long value, int size) {
    out.add(tag);
    Binary.write(out, value, size, true);
  }
}
