package io.redoubt.server.script.lua.codec;

import io.redoubt.server.script.lua.runtime.Arguments;
import io.redoubt.server.script.lua.runtime.Builtin;
import io.redoubt.server.script.lua.runtime.Library;
import io.redoubt.server.script.lua.runtime.LuaTable;
import io.redoubt.server.script.lua.runtime.NullPointer;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** {@code cjson}, as Lua CJSON 2.1.0 defines it. Settings last for one run. */
public final class JsonLibrary {
  public static final LuaTable TABLE = build();

  private JsonLibrary() {}

  private static LuaTable build() {
    Library library = new Library("cjson");
    define(library::constant, library::function, JsonLibrary::settingsOfRun);
    return library.build();
  }

  private static JsonSettings settingsOfRun(Arguments in) {
    return in.vm().attachment(JsonSettings.class, JsonSettings::new);
  }

  /** {@code cjson.new}: the library again, with settings of its own. */
  private static Object newInstance(Arguments in) {
    LuaTable table = new LuaTable(in.budget());
    JsonSettings own = new JsonSettings();
    define(
        table::put,
        (name, body) -> table.put(name, new Builtin(in.budget(), new Object[0], body)),
        call -> own);
    return table;
  }

  private static void define(
      BiConsumer<String, Object> constant,
      BiConsumer<String, Builtin.Body> function,
      Function<Arguments, JsonSettings> settings) {
    constant.accept("_NAME", "cjson");
    constant.accept("_VERSION", "2.1.0");
    constant.accept("null", NullPointer.VALUE);
    function.accept("new", JsonLibrary::newInstance);
    function.accept("encode", in -> new JsonEncoder(one(in), settings.apply(in)).run());
    function.accept("decode", in -> new JsonDecoder(one(in), settings.apply(in)).run());
    function.accept("encode_sparse_array", in -> settings.apply(in).sparseArrays(in));
    function.accept("encode_max_depth", in -> settings.apply(in).encodeDepth(in));
    function.accept("decode_max_depth", in -> settings.apply(in).decodeDepth(in));
    function.accept("encode_number_precision", in -> settings.apply(in).precision(in));
    function.accept("encode_keep_buffer", in -> settings.apply(in).keepBuffer(in));
    function.accept("encode_invalid_numbers", in -> settings.apply(in).encodeInvalid(in));
    function.accept("decode_invalid_numbers", in -> settings.apply(in).decodeInvalid(in));
  }

  private static Arguments one(Arguments in) {
    in.check(in.count() == 1, 1, "expected 1 argument");
    return in;
  }
}
