package io.redoubt.server.script.lua;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.server.script.lua.runtime.LuaTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Lua leaves open, and must be the same on every replica. The rest is compared with Redis. */
class LanguageTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          local s = '' for k in pairs({z = 1, 'x', a = 2, [9] = 3, 'y'}) do s = s .. k end return s | 12za9
          return cjson.encode({z = 1, a = 2}) | {"z":1,"a":2}
          return tostring({}) .. ' ' .. tostring(function() end) | table: 0x00000003 function: 0x00000004
          return 0/0 .. ' ' .. -(0/0) | nan nan
          return tostring(struct.pack('>d', 0/0) == struct.pack('>d', -(0/0))) | true
          return math.random(1000) .. ' ' .. math.random(1000) | 1 118
          local t = {'bb', 'a', 'aa', 'b'} table.sort(t, function(x, y) return #x < #y end) return table.concat(t, ' ') | a b bb aa
          local t = {3, 1, 2} table.sort(t, function() return true end) return table.concat(t) | 213
          return 2e23 .. ' ' .. 5e-324 .. ' ' .. string.format('%.20g', 0.1) | 2e+23 4.9406564584125e-324 0.10000000000000000555
          """)
  void resultsAreFixed(String source, String expected) {
    assertThat(Lua.value(source)).isEqualTo(expected);
  }

  @Test
  void runsShareNothing() {
    Lua.value("cjson.encode_number_precision(2) math.randomseed(1)");
    assertThat(Lua.value("return cjson.encode(1.234)")).isEqualTo("1.234");
    assertThatThrownBy(() -> Lua.value("string.len = nil")).hasMessageContaining("readonly");
  }

  @Property(tries = 300, seed = "1")
  void aTableIsAMapWithABorder(@ForAll List<@IntRange(min = -40, max = 40) Integer> changes) {
    LuaTable table = new LuaTable(Lua.smallBudget());
    Map<Object, Object> model = new HashMap<>();
    for (int change : changes) {
      Object key =
          Math.abs(change) > 25 ? "k" + Math.abs(change) : (Object) (Math.abs(change) + 0.0);
      Object value = change < 0 ? null : (Object) (double) model.size();
      table.put(key, value);
      model.compute(key, (same, old) -> value);
      assertThat(table.get(key)).isEqualTo(value);
    }
    Map<Object, Object> seen = new HashMap<>();
    for (int at = table.seek(0); at >= 0; at = table.seek(table.placeOf(table.keyAt(at)) + 1)) {
      assertThat(seen.put(table.keyAt(at), table.valueAt(at))).isNull();
    }
    assertThat(seen).isEqualTo(model).doesNotContainKey(table.length() + 1.0);
    assertThat(table.length() == 0 || model.containsKey(table.length() + 0.0)).isTrue();
  }

  @Property(tries = 300, seed = "2")
  void numbersSurviveEveryEncoding(@ForAll long bits) {
    double number = Double.longBitsToDouble(bits * 0x9e3779b97f4a7c15L) + 0.0;
    String source =
        """
        local n = ...
        return tonumber(string.format('%.17g', n)), cmsgpack.unpack(cmsgpack.pack(n)),
          (struct.unpack('>d', struct.pack('>d', n)))
        """;
    assertThat(Lua.run(Lua.smallBudget(), source, number)).containsOnly(number);
  }

  @Property(tries = 200, seed = "3")
  void bytesSurviveEveryEncoding(@ForAll byte[] bytes) {
    String text = new String(bytes, ISO_8859_1);
    String source =
        """
        local s = ...
        return cjson.decode(cjson.encode(s)), cmsgpack.unpack(cmsgpack.pack(s)),
          loadstring('return ' .. string.format('%q', s))(), (struct.unpack('Ic0', struct.pack('Ic0', #s, s)))
        """;
    assertThat(Lua.run(Lua.smallBudget(), source, text)).containsOnly(text);
  }

  @Provide
  Arbitrary<String> noise() {
    String pieces =
        "local function end if then for in do return x ... = , . : ( ) [ ] { } [[ ]] -- ' \" \\ \\u"
            + " d83d % %b %f %1 ^ $ * + - ? # 0 1 9e 0x c i s ! > . \0 \n \221 \334 \333 \377";
    return Arbitraries.of(pieces.split(" ", -1))
        .list()
        .ofMaxSize(8)
        .map(words -> words.stream().collect(joining(words.size() % 3 == 0 ? " " : "")));
  }

  /** Any exception but Lua's own would escape {@code pcall}. */
  @Property(tries = 3000, seed = "4")
  void noiseGivesResultsOrLuaErrors(@ForAll("noise") String a, @ForAll("noise") String b) {
    String source =
        """
        local a, b = ...
        local tried = 0
        for _, f in ipairs({loadstring, cjson.decode, cmsgpack.unpack, struct.unpack, struct.size,
            string.find, string.match, string.gsub, string.format, tonumber}) do
          pcall(f, a) pcall(f, a, b, a) pcall(f, a, b) pcall(f, a, 16)
          tried = tried + 1
        end
        return tried
        """;
    assertThat(Lua.value(source, a, b)).isEqualTo(10.0);
  }
}
