package io.redoubt.server.script.lua.compiler;

import io.redoubt.server.script.lua.runtime.Arithmetic;
import io.redoubt.server.script.lua.runtime.Operators;
import io.redoubt.server.script.lua.runtime.Origin;
import io.redoubt.server.script.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/** The expressions with an operator. */
final class Operations {
  private static final int POWER_STEPS = 20;

  private Operations() {}

  static Expression unary(String operator, Expression operand, int line) {
    return switch (operator) {
      case "not" -> new Not(operand);
      case "#" -> new Length(line, operand);
      default ->
          operand instanceof Literals.Constant constant && constant.value instanceof Double number
              ? new Literals.Constant(-number)
              : new Negation(line, operand);
    };
  }

  static Expression binary(String operator, Expression left, Expression right, int line) {
    return switch (operator) {
      case "and", "or" -> new Logical(operator.equals("or"), left, right);
      case "==" -> new Equality(line, left, right);
      case "~=" -> new Not(new Equality(line, left, right));
      case "<", "<=", ">", ">=" -> new Ordering(line, operator, left, right);
      case ".." -> new Concatenation(line, left, right);
      case "+" -> new Calculation(line, Arithmetic.ADD, left, right);
      case "-" -> new Calculation(line, Arithmetic.SUBTRACT, left, right);
      case "*" -> new Calculation(line, Arithmetic.MULTIPLY, left, right);
      case "/" -> new Calculation(line, Arithmetic.DIVIDE, left, right);
      case "%" -> new Calculation(line, Arithmetic.MODULO, left, right);
      case "^" -> new Calculation(line, Arithmetic.POWER, left, right);
      default -> throw new IllegalArgumentException(operator);
    };
  }

  /** Gives exactly one value, and cannot be assigned to. */
  static final class Parenthesized extends Expression {
    private final Expression inner;
    private final @Nullable Origin origin;

    Parenthesized(Expression inner) {
      super(inner);
      this.inner = inner;
      origin = inner.origin();
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      return inner.evaluate(frame);
    }

    @Override
    @Nullable Origin origin() {
      return origin;
    }
  }

  private static final class Not extends Expression {
    private final Expression operand;

    Not(Expression operand) {
      super(operand);
      this.operand = operand;
    }

    @Override
    Object evaluate(Frame frame) {
      return !operand.test(frame);
    }
  }

  private static final class Length extends Expression {
    private final int line;
    private final Expression operand;

    Length(int line, Expression operand) {
      super(operand);
      this.line = line;
      this.operand = operand;
    }

    @Override
    Object evaluate(Frame frame) {
      Object value = operand.evaluate(frame);
      return Operators.length(frame.at(line), value, operand.origin());
    }
  }

  private static final class Negation extends Expression {
    private final int line;
    private final Expression operand;

    Negation(int line, Expression operand) {
      super(operand);
      this.line = line;
      this.operand = operand;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      Object value = operand.evaluate(frame);
      Origin origin = operand.origin();
      return Operators.arithmetic(frame.at(line), Arithmetic.NEGATE, value, value, origin, origin);
    }
  }

  private static final class Logical extends Expression {
    /** The truth of the left operand that makes it the result. */
    private final boolean decisive;

    private final Expression left;
    private final Expression right;

    Logical(boolean decisive, Expression left, Expression right) {
      super(left, right);
      this.decisive = decisive;
      this.left = left;
      this.right = right;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      Object value = left.evaluate(frame);
      return Values.isTrue(value) == decisive ? value : right.evaluate(frame);
    }
  }

  /** Each subclass evaluates the operands itself, so that the JIT compiler profiles it apart. */
  private abstract static class Binary extends Expression {
    final int line;
    final Expression left;
    final Expression right;

    Binary(int ownSteps, int line, Expression left, Expression right) {
      super(ownSteps, left, right);
      this.line = line;
      this.left = left;
      this.right = right;
    }
  }

  private static final class Calculation extends Binary {
    private final Arithmetic operator;

    Calculation(int line, Arithmetic operator, Expression left, Expression right) {
      super(operator == Arithmetic.POWER ? POWER_STEPS : 1, line, left, right);
      this.operator = operator;
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      Object a = left.evaluate(frame);
      Object b = right.evaluateAfter(a, frame);
      if (a instanceof Double x && b instanceof Double y) {
        return operator.apply(x, y);
      }
      return Operators.arithmetic(frame.at(line), operator, a, b, left.origin(), right.origin());
    }
  }

  private static final class Concatenation extends Binary {
    Concatenation(int line, Expression left, Expression right) {
      super(1, line, left, right);
    }

    @Override
    @Nullable Object evaluate(Frame frame) {
      Object a = left.evaluate(frame);
      Object b = right.evaluateAfter(a, frame);
      return Operators.concatenate(frame.at(line), a, b, left.origin(), right.origin());
    }
  }

  private static final class Equality extends Binary {
    Equality(int line, Expression left, Expression right) {
      super(1, line, left, right);
    }

    @Override
    Object evaluate(Frame frame) {
      Object a = left.evaluate(frame);
      Object b = right.evaluateAfter(a, frame);
      return Operators.equal(frame.at(line), a, b);
    }
  }

  private static final class Ordering extends Binary {
    private final boolean reversed;
    private final boolean orEqual;

    Ordering(int line, String operator, Expression left, Expression right) {
      super(1, line, left, right);
      reversed = operator.startsWith(">");
      orEqual = operator.endsWith("=");
    }

    @Override
    Object evaluate(Frame frame) {
      Object a = left.evaluate(frame);
      Object b = right.evaluateAfter(a, frame);
      return Operators.less(frame.at(line), reversed ? b : a, reversed ? a : b, orEqual);
    }
  }
}
