package io.redoubt.server.script.lua.compiler;

import org.jspecify.annotations.Nullable;

/** An expression that can be assigned to. Its table and key are evaluated before the new value. */
abstract class Target extends Expression {
  Target(Node... children) {
    super(children);
  }

  @Nullable Object table(Frame frame) {
    return null;
  }

  @Nullable Object key(Frame frame) {
    return null;
  }

  abstract void store(
      Frame frame, @Nullable Object table, @Nullable Object key, @Nullable Object value);

  void assign(Frame frame, Expression value) {
    store(frame, null, null, value.evaluate(frame));
  }
}
