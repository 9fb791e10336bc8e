package io.redoubt.server.script.lua.library;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaFunction;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.TextBuffer;
import io.redoubt.server.script.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/** {@code table}. It ignores metatables. */
final class TableLibrary {
  static final LuaTable TABLE =
      new Library("table")
          .function("concat", TableLibrary::concat)
          .function("foreach", TableLibrary::forEach)
          .function("foreachi", TableLibrary::forEachIndex)
          .function("getn", in -> (double) in.table(1).length())
          .function("insert", TableLibrary::insert)
          .function("maxn", TableLibrary::largestIndex)
          .function("remove", TableLibrary::remove)
          .function("setn", TableLibrary::setLength)
          .function("sort", Sorter::sort)
          .build();

  /** Shifting an element costs far less than a step. */
  private static final int MOVES_PER_STEP = 4;

  private TableLibrary() {}

  private static Object concat(Arguments in) {
    String separator = in.string(2, "");
    LuaTable table = in.table(1);
    int last = in.integer(4, table.length());
    TextBuffer text = new TextBuffer(in.budget());
    for (long i = in.integer(3, 1); i <= last; i++) {
      Object item = table.get((int) i);
      String piece = in.vm().toText(item);
      if (piece == null) {
        throw in.error(
            "invalid value ("
                + Values.typeName(item)
                + ") at index "
                + i
                + " in table for 'concat'");
      }
      text.add(piece);
      if (i < last) {
        text.add(separator);
      }
    }
    return text.finish();
  }

  private static Object insert(Arguments in) {
    LuaTable table = in.table(1);
    if (in.count() != 2 && in.count() != 3) {
      throw in.error("wrong number of arguments to 'insert'");
    }
    int end = table.length() + 1;
    int position = in.count() == 2 ? end : in.integer(2);
    in.vm().checkWritable(table);
    in.budget().spend(Math.max(0, (long) end - position) / MOVES_PER_STEP);
    for (int i = end; i > position; i--) {
      table.put(i, table.get(i - 1));
    }
    table.put(position, in.get(in.count()));
    return Values.NONE;
  }

  private static @Nullable Object remove(Arguments in) {
    LuaTable table = in.table(1);
    int last = table.length();
    int position = in.integer(2, last);
    if (position < 1 || position > last) {
      return Values.NONE;
    }
    in.budget().spend((last - position) / MOVES_PER_STEP);
    Object removed = table.get(position);
    for (int i = position; i < last; i++) {
      table.put(i, table.get(i + 1));
    }
    table.put(last, null);
    return removed;
  }

  private static Object largestIndex(Arguments in) {
    LuaTable table = in.table(1);
    double largest = 0;
    for (int place = table.seek(0); place >= 0; place = table.seek(place + 1)) {
      if (table.keyAt(place) instanceof Double index) {
        largest = Math.max(largest, index);
      }
    }
    return largest;
  }

  private static Object forEach(Arguments in) {
    LuaTable table = in.table(1);
    LuaFunction visitor = in.function(2);
    for (int place = table.seek(0); place >= 0; place = table.seek(place + 1)) {
      Object result = Values.first(in.vm().call(visitor, table.keyAt(place), table.valueAt(place)));
      if (result != null) {
        return result;
      }
    }
    return Values.NONE;
  }

  private static Object forEachIndex(Arguments in) {
    LuaTable table = in.table(1);
    LuaFunction visitor = in.function(2);
    int last = table.length();
    for (int i = 1; i <= last; i++) {
      Object result = Values.first(in.vm().call(visitor, (double) i, table.get(i)));
      if (result != null) {
        return result;
      }
    }
    return Values.NONE;
  }

  private static Object setLength(Arguments in) {
    in.table(1);
    throw in.error("'setn' is obsolete");
  }
}
