package io.redoubt.server.script.lua.runtime;

/** The operators on numbers. */
public enum Arithmetic {
  ADD("__add"),
  SUBTRACT("__sub"),
  MULTIPLY("__mul"),
  DIVIDE("__div"),
  MODULO("__mod"),
  POWER("__pow"),
  /** Takes its operand twice, as its metamethod does. */
  NEGATE("__unm");

  final String event;

  Arithmetic(String event) {
    this.event = event;
  }

  public double apply(double left, double right) {
    return switch (this) {
      case ADD -> left + right;
      case SUBTRACT -> left - right;
      case MULTIPLY -> left * right;
      case DIVIDE -> left / right;
      case MODULO -> left - Math.floor(left / right) * right;
      case POWER -> power(left, right);
      case NEGATE -> -left;
    };
  }

  /** C, unlike Java, makes any power of 1 and an infinite power of -1 equal to 1. */
  private static double power(double base, double exponent) {
    return base == 1 || (base == -1 && Double.isInfinite(exponent))
        ? 1
        : StrictMath.pow(base, exponent);
  }
}
