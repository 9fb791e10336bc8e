package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.LuaFunction;

/** A compiled script. */
public final class Chunk {
  /** What a tree is taken to cost for each byte of its source. */
  public static final int BYTES_PER_SOURCE_BYTE = 64;

  private final Prototype main;

  private Chunk(Prototype main) {
    this.main = main;
  }

  /**
   * Takes time in proportion to the source, which has one character for each byte.
   *
   * @param name what errors call the chunk
   * @throws LuaError if the syntax is wrong
   */
  public static Chunk compile(String name, String source) {
    return new Chunk(new Parser(new Lexer(name, source)).chunk());
  }

  public LuaFunction instantiate(Budget budget) {
    return new Closure(budget, main, new Cell[0]);
  }
}
