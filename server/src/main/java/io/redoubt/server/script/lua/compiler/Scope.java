package io.redoubt.server.script.lua.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables of the function that is being parsed. */
final class Scope {
  private static final int MAX_LOCALS = 200;
  private static final int MAX_UPVALUES = 60;

  private record Declaration(String name, @Nullable Integer shadowedSlot) {}

  private final Lexer lexer;
  private final @Nullable Scope outer;
  private final int line;

  /** In the order of their slots. */
  private final List<Declaration> locals = new ArrayList<>();

  private final Map<String, Integer> slots = new HashMap<>();
  private final Map<String, Variables.Upvalue> upvalues = new HashMap<>();
  private final List<Variables.Lexical> captures = new ArrayList<>();
  private int slotCount;
  boolean takesVarargs;
  int openLoops;

  Scope(Lexer lexer, @Nullable Scope outer, int line) {
    this.lexer = lexer;
    this.outer = outer;
    this.line = line;
  }

  /** The slot that the next local will get. */
  int nextSlot() {
    return locals.size();
  }

  void declare(String name) {
    checkLimit(locals.size(), MAX_LOCALS, "local variables");
    locals.add(new Declaration(name, slots.put(name, locals.size())));
    slotCount = Math.max(slotCount, locals.size());
  }

  /** Ends the locals from {@code slot} on. */
  void forgetFrom(int slot) {
    while (locals.size() > slot) {
      Declaration ended = locals.remove(locals.size() - 1);
      slots.compute(ended.name(), (name, current) -> ended.shadowedSlot());
    }
  }

  /** Null for a global. */
  Variables.@Nullable Lexical resolve(String name) {
    Integer slot = slots.get(name);
    if (slot != null) {
      return new Variables.Local(name, slot);
    }
    Variables.Upvalue upvalue = upvalues.get(name);
    if (upvalue != null || outer == null) {
      return upvalue;
    }
    Variables.Lexical captured = outer.resolve(name);
    if (captured == null) {
      return null;
    }
    checkLimit(captures.size(), MAX_UPVALUES, "upvalues");
    upvalue = new Variables.Upvalue(name, captures.size());
    upvalues.put(name, upvalue);
    captures.add(captured);
    return upvalue;
  }

  Prototype finish(int parameters, Block body) {
    return new Prototype(
        lexer.chunkName(), parameters, takesVarargs, slotCount, List.copyOf(captures), body);
  }

  private void checkLimit(int count, int limit, String what) {
    if (count == limit) {
      String function = outer == null ? "main function" : "function at line " + line;
      throw lexer.limitError(function + " has more than " + limit + " " + what);
    }
  }
}
