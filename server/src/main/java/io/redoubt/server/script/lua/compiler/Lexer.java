package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.LuaError;
import org.jspecify.annotations.Nullable;

/** The parser's view of the tokens: one to look at, with checks that give Lua's errors. */
final class Lexer {
  private static final int MAX_NESTING = 200;

  private final String chunkName;
  private final Scanner scanner;
  private Token current;
  private @Nullable Token following;
  private int lastLine = 1;
  private int nesting;

  Lexer(String chunkName, String source) {
    this.chunkName = chunkName;
    scanner = new Scanner(chunkName, source);
    current = scanner.next();
  }

  String chunkName() {
    return chunkName;
  }

  Token current() {
    return current;
  }

  String kind() {
    return current.kind();
  }

  int line() {
    return current.line();
  }

  /** The line of the token that was taken last. */
  int lastLine() {
    return lastLine;
  }

  boolean at(String kind) {
    return current.kind().equals(kind);
  }

  boolean isFollowedBy(String kind) {
    if (following == null) {
      following = scanner.next();
    }
    return following.kind().equals(kind);
  }

  Token take() {
    Token taken = current;
    lastLine = taken.line();
    current = following == null ? scanner.next() : following;
    following = null;
    return taken;
  }

  boolean skip(String kind) {
    boolean present = at(kind);
    if (present) {
      take();
    }
    return present;
  }

  Token expect(String kind) {
    if (!at(kind)) {
      throw error("'" + kind + "' expected");
    }
    return take();
  }

  String name() {
    return expect(Token.NAME).text();
  }

  void close(String closer, String opener, int openedAt) {
    if (!at(closer) && openedAt != line()) {
      throw error("'" + closer + "' expected (to close '" + opener + "' at line " + openedAt + ")");
    }
    expect(closer);
  }

  /** Bounds the parser's recursion. */
  void nest() {
    if (++nesting > MAX_NESTING) {
      throw limitError("chunk has too many syntax levels");
    }
  }

  void unnest() {
    nesting--;
  }

  LuaError error(String message) {
    return scanner.error(message, current.text());
  }

  LuaError limitError(String message) {
    return scanner.error(message, null);
  }
}
