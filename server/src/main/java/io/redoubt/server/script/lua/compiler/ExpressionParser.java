package io.redoubt.server.script.lua.compiler;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses expressions, by precedence climbing. */
final class ExpressionParser {
  private static final int CONCATENATION = 4;
  private static final int UNARY = 7;
  private static final int POWER = 8;

  /** As in Lua 5.1. Like locals, so few values take memory that the depth of calls bounds. */
  private static final int MAX_LIST_ITEMS = 250;

  private final Lexer lexer;
  private final Parser parser;

  ExpressionParser(Lexer lexer, Parser parser) {
    this.lexer = lexer;
    this.parser = parser;
  }

  Expression expression() {
    return tighterThan(0);
  }

  List<Expression> list() {
    List<Expression> list = new ArrayList<>();
    do {
      list.add(expression());
      checkLength(list);
    } while (lexer.skip(","));
    return list;
  }

  void checkLength(List<? extends Expression> list) {
    if (list.size() > MAX_LIST_ITEMS) {
      throw lexer.error("function or expression too complex");
    }
  }

  Target variable() {
    String name = lexer.name();
    Target lexical = parser.scope().resolve(name);
    return lexical != null ? lexical : new Variables.Global(lexer.lastLine(), name);
  }

  Target field(Expression table) {
    Expression key = new Literals.Constant(lexer.name());
    return new Variables.Element(lexer.lastLine(), table, key);
  }

  /** A name or parentheses, and then any fields, indexes and calls. */
  Expression suffixed() {
    Expression result = primary();
    while (true) {
      if (lexer.skip(".")) {
        result = field(result);
      } else if (lexer.at("[")) {
        Expression key = bracketed();
        result = new Variables.Element(lexer.lastLine(), result, key);
      } else if (lexer.skip(":")) {
        result = call(result, lexer.name());
      } else if (lexer.at("(") || lexer.at("{") || atString()) {
        result = call(result, null);
      } else {
        return result;
      }
    }
  }

  private Expression tighterThan(int limit) {
    lexer.nest();
    Expression left =
        lexer.at("not") || lexer.at("-") || lexer.at("#")
            ? Operations.unary(lexer.take().kind(), tighterThan(UNARY), lexer.lastLine())
            : simple();
    for (int level = precedence(); level > limit; level = precedence()) {
      String operator = lexer.take().kind();
      boolean groupsRight = level == CONCATENATION || level == POWER;
      Expression right = tighterThan(groupsRight ? level - 1 : level);
      left = Operations.binary(operator, left, right, lexer.lastLine());
    }
    lexer.unnest();
    return left;
  }

  private int precedence() {
    return switch (lexer.kind()) {
      case "or" -> 1;
      case "and" -> 2;
      case "<", ">", "<=", ">=", "~=", "==" -> 3;
      case ".." -> CONCATENATION;
      case "+", "-" -> 5;
      case "*", "/", "%" -> 6;
      case "^" -> POWER;
      default -> 0;
    };
  }

  private Expression simple() {
    return switch (lexer.kind()) {
      case Token.LITERAL, "nil" -> new Literals.Constant(lexer.take().value());
      case "true", "false" -> new Literals.Constant(lexer.take().kind().equals("true"));
      case "..." -> varargs();
      case "{" -> table();
      case "function" -> parser.function(false, lexer.take().line());
      default -> suffixed();
    };
  }

  private Expression varargs() {
    if (!parser.scope().takesVarargs) {
      throw lexer.error("cannot use '...' outside a vararg function");
    }
    lexer.take();
    return new Variables.Varargs();
  }

  private Expression primary() {
    if (lexer.at(Token.NAME)) {
      return variable();
    }
    int line = lexer.line();
    if (!lexer.skip("(")) {
      throw lexer.error("unexpected symbol");
    }
    Expression inner = expression();
    lexer.close(")", "(", line);
    return inner instanceof Target || inner.isMultiple()
        ? new Operations.Parenthesized(inner)
        : inner;
  }

  private Expression bracketed() {
    lexer.take();
    Expression key = expression();
    lexer.expect("]");
    return key;
  }

  private boolean atString() {
    return lexer.current().value() instanceof String;
  }

  private Expression call(Expression subject, @Nullable String method) {
    int line = lexer.line();
    List<Expression> arguments;
    if (lexer.at("{") || atString()) {
      arguments = List.of(simple());
    } else if (!lexer.at("(")) {
      throw lexer.error("function arguments expected");
    } else if (line != lexer.lastLine()) {
      throw lexer.error("ambiguous syntax (function call x new statement)");
    } else {
      lexer.take();
      arguments = lexer.at(")") ? List.of() : list();
      lexer.close(")", "(", line);
    }
    return new Invocation(line, subject, method, new ExpressionList(arguments));
  }

  private Expression table() {
    int line = lexer.take().line();
    List<Literals.Field> fields = new ArrayList<>();
    while (!lexer.at("}")) {
      Expression key = null;
      if (lexer.at("[")) {
        key = bracketed();
      } else if (lexer.at(Token.NAME) && lexer.isFollowedBy("=")) {
        key = new Literals.Constant(lexer.name());
      }
      if (key != null) {
        lexer.expect("=");
      }
      fields.add(new Literals.Field(key, expression()));
      if (!lexer.skip(",") && !lexer.skip(";")) {
        break;
      }
    }
    lexer.close("}", "{", line);
    return new Literals.TableLiteral(fields);
  }
}
