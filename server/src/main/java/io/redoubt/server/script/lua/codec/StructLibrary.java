package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import java.util.ArrayList;
import java.util.List;

/** {@code struct}: values laid out as in a C structure. */
public final class StructLibrary {
  public static final LuaTable TABLE =
      new Library("struct")
          .function("pack", StructLibrary::pack)
          .function("unpack", StructLibrary::unpack)
          .function("size", StructLibrary::size)
          .build();

  private StructLibrary() {}

  private static Object pack(Arguments in) {
    StructFormat field = new StructFormat(in);
    TextBuffer out = new TextBuffer(in.budget());
    int argument = 1;
    while (field.next()) {
      out.add("\0".repeat(field.padding(out.length())));
      if (field.option == 'x') {
        out.add(0);
      } else if (field.option == 'c' || field.option == 's') {
        String text = in.string(++argument);
        in.check(text.length() >= field.size, argument + 1, "string too short");
        out.add(field.size == 0 ? text : text.substring(0, field.size));
        out.add(field.option == 's' ? "\0" : "");
      } else {
        Binary.write(out, bitsOf(in.number(++argument), field.option), field.size, field.bigEndian);
      }
    }
    return out.finish();
  }

  private static long bitsOf(double number, char option) {
    return switch (option) {
      case 'f' -> Float.floatToIntBits((float) number);
      case 'd' -> Double.doubleToLongBits(number);
      default -> Numbers.truncateUnsigned(number);
    };
  }

  private static Object unpack(Arguments in) {
    StructFormat field = new StructFormat(in);
    String data = in.string(2);
    long offset = in.integer(3, 1) - 1L;
    in.check(offset >= 0, 3, "offset must be 1 or greater");
    List<Object> values = new ArrayList<>();
    while (field.next()) {
      offset += field.padding(offset);
      long size = field.option == 'c' && field.size == 0 ? takeLength(in, values) : field.size;
      in.check(size >= 0 && size <= data.length() - offset, 2, "data string too short");
      in.budget().allocateSlots(1);
      int from = (int) offset;
      offset += size;
      if (field.option == 's') {
        int end = data.indexOf(0, from);
        if (end < 0) {
          in.budget().scan(data.length());
          throw in.error("unfinished string in data");
        }
        values.add(in.vm().substring(data, from, end));
        offset = end + 1L;
      } else if (field.option == 'c') {
        values.add(in.vm().substring(data, from, (int) offset));
      } else if (field.option != 'x') {
        values.add(numberOf(Binary.read(data, from, field.size, field.bigEndian), field));
      }
    }
    values.add(offset + 1.0);
    return values.toArray();
  }

  /** {@code c0} takes its length from the value before it, which is then no result. */
  private static long takeLength(Arguments in, List<Object> values) {
    Double length = values.isEmpty() ? null : in.vm().toNumber(values.remove(values.size() - 1));
    if (length == null) {
      throw in.error("format 'c0' needs a previous size");
    }
    return Numbers.truncate(length);
  }

  private static double numberOf(long bits, StructFormat field) {
    return switch (field.option) {
      case 'f' -> Float.intBitsToFloat((int) bits);
      case 'd' -> Double.longBitsToDouble(bits);
      case 'b', 'h', 'i', 'l' -> (double) Binary.extendSign(bits, field.size);
      default -> Numbers.ofUnsigned(bits);
    };
  }

  private static Object size(Arguments in) {
    StructFormat field = new StructFormat(in);
    long size = 0;
    while (field.next()) {
      in.check(field.option != 's', 1, "option 's' has no fixed size");
      in.check(field.option != 'c' || field.size > 0, 1, "option 'c0' has no fixed size");
      size += (long) field.padding(size) + field.size;
    }
    return (double) size;
  }
}
