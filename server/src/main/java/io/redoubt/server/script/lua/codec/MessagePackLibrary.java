package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code cmsgpack}. It knows the part of MessagePack that lua-cmsgpack 0.4.0 does. */
public final class MessagePackLibrary {
  public static final LuaTable TABLE =
      new Library("cmsgpack")
          .constant("_NAME", "cmsgpack")
          .constant("_VERSION", "lua-cmsgpack 0.4.0")
          .function("pack", MessagePackEncoder::pack)
          .function("unpack", in -> unpack(in, 0, 0))
          .function("unpack_one", in -> unpack(in, 1, in.integer(2, 0)))
          .function("unpack_limit", in -> unpack(in, in.integer(2), in.integer(3, 0)))
          .build();

  private MessagePackLibrary() {}

  /** With a limit or an offset, the values follow the next offset, which is -1 at the end. */
  private static Object unpack(Arguments in, int limit, int offset) {
    String data = in.string(1);
    if (offset < 0 || limit < 0) {
      throw in.error(
          "Invalid request to unpack with offset of "
              + offset
              + " and limit of "
              + data.length()
              + ".");
    }
    if (offset > data.length()) {
      throw in.error(
          "Start offset " + offset + " greater than input length " + data.length() + ".");
    }
    boolean takesAll = limit == 0 && offset == 0;
    MessagePackDecoder decoder = new MessagePackDecoder(in, data, offset);
    List<@Nullable Object> values = new ArrayList<>();
    while (decoder.offset() < data.length() && (takesAll || values.size() < limit)) {
      in.budget().allocateSlots(1);
      values.add(decoder.next());
    }
    if (!takesAll) {
      values.add(0, decoder.offset() == data.length() ? -1.0 : decoder.offset());
    }
    return values.toArray();
  }
}
