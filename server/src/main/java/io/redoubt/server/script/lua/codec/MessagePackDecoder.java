package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.Numbers;
import org.jspecify.annotations.Nullable;

/** Reads MessagePack values from a string. */
final class MessagePackDecoder {
  private static final int VALUE_STEPS = 3;

  private final Arguments in;
  private final String data;
  private int offset;

  MessagePackDecoder(Arguments in, String data, int offset) {
    this.in = in;
    this.data = data;
    this.offset = offset;
  }

  int offset() {
    return offset;
  }

  @Nullable Object next() {
    in.budget().spend(VALUE_STEPS);
    int tag = (int) unsigned(1);
    if (tag < 0x80 || tag >= 0xe0) {
      return (double) (byte) tag;
    }
    if (tag < 0xc0) {
      return tag < 0xa0 ? table(tag & 0xf, tag < 0x90) : string(tag & 0x1f);
    }
    return switch (tag) {
      case 0xc0 -> null;
      case 0xc2, 0xc3 -> tag == 0xc3;
      case 0xca -> (double) Float.intBitsToFloat((int) unsigned(Float.BYTES));
      case 0xcb -> Double.longBitsToDouble(unsigned(Double.BYTES));
      case 0xcc, 0xcd, 0xce, 0xcf -> Numbers.ofUnsigned(unsigned(1 << (tag - 0xcc)));
      case 0xd0, 0xd1, 0xd2, 0xd3 -> (double) signed(1 << (tag - 0xd0));
      case 0xd9, 0xda, 0xdb -> string(unsigned(1 << (tag - 0xd9)));
      case 0xdc, 0xdd -> table(unsigned(2 << (tag - 0xdc)), false);
      case 0xde, 0xdf -> table(unsigned(2 << (tag - 0xde)), true);
      default -> throw in.error("Bad data format in input.");
    };
  }

  private LuaTable table(long count, boolean isMap) {
    in.vm().descend();
    LuaTable table = new LuaTable(in.budget());
    for (long i = 1; i <= count; i++) {
      in.vm().rawSet(table, isMap ? next() : (Object) (double) i, next());
    }
    in.vm().ascend();
    return table;
  }

  private String string(long length) {
    return in.vm().substring(data, take(length), offset);
  }

  private long signed(int size) {
    return Binary.extendSign(unsigned(size), size);
  }

  private long unsigned(int size) {
    return Binary.read(data, take(size), size, true);
  }

  /** Moves past this many bytes, and returns where they start. */
  private int take(long length) {
    if (length > data.length() - offset) {
      throw in.error("Missing bytes in input.");
    }
    int start = offset;
    offset += (int) length;
    return start;
  }
}
