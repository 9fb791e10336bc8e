package io.redoubt.server.script.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.BudgetExceededException;
import io.redoubt.server.script.lua.runtime.LuaError;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetsTest {
  /** Half of what a thread has by default. */
  private static final int SMALL_STACK_BYTES = 512 << 10;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while true do end",
        "repeat until false",
        "for i = 1, 2, 0 do end for i = 2, 1, 0 do end",
        "for _ in type, 1 do end",
        "local function f() return f() end f()",
        "while true do pcall(function() while true do end end) end",
        "xpcall(error, function() while true do end end)",
        "string.find(('a'):rep(40), ('a*'):rep(20) .. 'b')",
        "string.find(('a'):rep(200000), ('a'):rep(100000) .. 'b', 1, true)",
        "table.insert({}, -2^31, 1)",
        "local a, b = ('x'):rep(99999), ('x'):rep(99999) for i = 1, 9999 do local same = a == b end",
        "local t = {} for i = 1, 9999 do t[i] = i end for i = 1, 999 do table.sort(t) end",
        "local t = {} for i = 1, 9999 do t[i] = i end for i = 1, 9999 do t[i] = nil next(t) end",
        """
        local t = {}
        local function fill(s, n) if n == 0 then t[s] = 1 else fill(s .. 'Aa', n - 1) fill(s .. 'BB', n - 1) end end
        fill('', 12)
        """
      })
  void workEndsAtTheInstructionBudget(String source) {
    assertThatThrownBy(() -> Lua.value(source))
        .isInstanceOf(BudgetExceededException.class)
        .hasMessageEndingWith("instructions");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pcall(string.rep, 'x', 2^40)",
        "local s = 'x' while true do s = s .. s end",
        "local t = {} while true do t[#t + 1] = 1 end",
        "local t = {} for i = 1, 1e9 do t['k' .. i] = 1 end",
        "local t while true do t = {t} end",
        "local f while true do local g = f f = function() return g end end",
        "local t = {} while true do t[#t + 1] = ('x'):rep(9999):gmatch('x') end",
        "local t = {} for i = 1, 40 do t = {t, t} end cjson.encode(t)",
        "local t = {} for i = 1, 15 do t = {t, t, t, t} end cmsgpack.pack(t)",
        "struct.pack('!1073741824 c0', ('x'):rep(600000))",
        "local s = ('x'):rep(2000) s:gsub('.', s)",
        "local function f() return ('x'):rep(50000) .. f() end f()",
        "local o = {} setmetatable(o, {__add = function(a, b) b = nil return o + ('x'):rep(50000) end}) return o + 1",
        "local o = {} setmetatable(o, {__index = function(t, k) k = nil return o[('x'):rep(50000)] end}) return o.k",
        "local t = {} for i = 1, 7000 do t[i] = pcall end pcall(unpack(t))",
        "local function f(...) f(1, ...) end f(unpack({}, 1, 7000))",
        "local t = {} for i = 1, 99 do t[i] = ('x'):rep(50000) end",
        "local function f() return {('x'):rep(50000), f()} end f()",
        "local function f() type(('x'):rep(50000), f()) end f()",
        "local function f() local t = {} t[('x'):rep(50000)] = f() end f()",
        "local function f() ('ab'):gsub('.', function(c) return c == 'a' and c:rep(50000) or f() end) end f()"
      })
  void growthEndsAtTheMemoryBudget(String source) {
    assertThatThrownBy(() -> Lua.value(source))
        .isInstanceOf(BudgetExceededException.class)
        .hasMessageEndingWith("bytes of memory");
  }

  @Test
  void garbageIsNotHeldAgainstAScript() {
    String source =
        """
        local function build()
          local s = ''
          for i = 1, 2000 do s = s .. cjson.encode({i % 10, 'padding'}) end
          return s
        end
        return #build()
        """;
    assertThat(Lua.value(source)).isEqualTo(26_000.0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local function f() f() end f()",
        "local t = {} local function f() return t[t[t[t[t[t[t[t[f()]]]]]]]] end f()",
        "local function f() return '' .. '' .. '' .. '' .. '' .. '' .. '' .. f() end f()",
        "local function f() return 1 + f() end f()",
        "local function f() return type(type(type(type(type(type(f())))))) end f()",
        "local function f() local ok, e = pcall(f) error(e, 0) end f()",
        "local function f() for _ in f do end end f()",
        "local function f() ('a'):gsub('a', f) end f()",
        "local function f() table.sort({1, 2}, f) end f()",
        "local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x",
        "local t = {} setmetatable(t, {__call = function() t() end}) t()",
        "local t = {} setmetatable(t, {__tostring = tostring}) tostring(t)",
        "local t = {} for i = 1, 1000 do t[i] = pcall end local r = {pcall(unpack(t))} error(r[#r])",
        "return loadstring('return 1' .. (' + 1'):rep(9999))()",
        "return loadstring('return type' .. ('()'):rep(9999))()",
        "local s = ('{'):rep(199) local function f(n) if n == 0 then loadstring(s) else f(n - 1) end end for n = 150, 999, 5 do f(n) end",
        "string.find(('a'):rep(9999), ('a?'):rep(9999))",
        "cjson.decode_max_depth(1e9) cjson.decode(('['):rep(99999))",
        "cjson.encode_max_depth(1e9) local t = {} t.t = t cjson.encode(t)",
        "cmsgpack.unpack(('\\145'):rep(99999))"
      })
  void recursionEndsLongBeforeTheJavaStack(String source) {
    FutureTask<Object> run = new FutureTask<>(() -> Lua.run(new Budget(1 << 26, 1 << 26), source));
    new Thread(null, run, "small stack", SMALL_STACK_BYTES).start();
    assertThatThrownBy(run::get)
        .cause()
        .isInstanceOf(LuaError.class)
        .hasMessageEndingWith("stack overflow");
  }

  @Test
  void aLongStringCountsOnceHoweverManyReferToIt() {
    String source =
        """
        local s, t = ('x'):rep(100000), {}
        for i = 1, 50 do t[i] = s end
        for i = 1, 50 do local garbage = s .. i end
        return #t
        """;
    assertThat(Lua.value(source)).isEqualTo(50.0);
  }

  @Test
  void theParserBoundsItsLists() {
    assertThat(Lua.value("return select('#'" + ", 1".repeat(240) + ")")).isEqualTo(240.0);
    assertThatThrownBy(() -> Lua.value("type(1" + ", 1".repeat(250) + ")"))
        .hasMessageContaining("too complex");
    assertThatThrownBy(() -> Lua.value("local a a" + ", a".repeat(250) + " = 1"))
        .hasMessageContaining("too complex");
  }

  @Test
  void aScriptGoesOnAfterCatchingAnOverflow() {
    String source =
        """
        local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
        return not pcall(depth, 1e6) and depth(120)
        """;
    assertThat(Lua.value(source)).isEqualTo(120.0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "{", "-  ", "function() return ", "1 .. ", "x["})
  void theParserBoundsItsNesting(String opener) {
    assertThatThrownBy(() -> Lua.value("return " + opener.repeat(10_000)))
        .hasMessageEndingWith("chunk has too many syntax levels");
  }
}
