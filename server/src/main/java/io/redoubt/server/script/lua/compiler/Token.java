package io.redoubt.server.script.lua.compiler;

import org.jspecify.annotations.Nullable;

/**
 * A word of the source.
 *
 * @param kind a keyword or symbol itself, or one of the constants
 * @param text as errors quote it
 * @param value of a string or a number
 */
record Token(String kind, String text, @Nullable Object value, int line) {
  static final String NAME = "<name>";
  static final String LITERAL = "<literal>";
  static final String END = "<eof>";
}
