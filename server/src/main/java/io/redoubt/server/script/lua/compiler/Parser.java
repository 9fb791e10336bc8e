package io.redoubt.server.script.lua.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses functions and statements, by recursive descent. */
final class Parser {
  private static final Set<String> BLOCK_ENDS = Set.of("else", "elseif", "end", "until", Token.END);

  private final Lexer lexer;
  private final ExpressionParser expressions;
  private Scope scope;

  Parser(Lexer lexer) {
    this.lexer = lexer;
    scope = new Scope(lexer, null, 0);
    expressions = new ExpressionParser(lexer, this);
  }

  Scope scope() {
    return scope;
  }

  Prototype chunk() {
    scope.takesVarargs = true;
    Block body = block();
    lexer.expect(Token.END);
    return scope.finish(0, body);
  }

  /** From the parameters to {@code end}. */
  Expression function(boolean isMethod, int line) {
    Scope outer = scope;
    scope = new Scope(lexer, outer, line);
    if (isMethod) {
      scope.declare("self");
    }
    lexer.expect("(");
    if (!lexer.at(")")) {
      do {
        if (lexer.skip("...")) {
          scope.takesVarargs = true;
        } else if (lexer.at(Token.NAME)) {
          scope.declare(lexer.name());
        } else {
          throw lexer.error("<name> or '...' expected");
        }
      } while (!scope.takesVarargs && lexer.skip(","));
    }
    lexer.expect(")");
    Prototype prototype = scope.finish(scope.nextSlot(), block());
    lexer.close("end", "function", line);
    scope = outer;
    return new Literals.FunctionLiteral(prototype);
  }

  private Block block() {
    int firstSlot = scope.nextSlot();
    Block block = statements();
    scope.forgetFrom(firstSlot);
    return block;
  }

  private Block statements() {
    lexer.nest();
    List<Statement> statements = new ArrayList<>();
    boolean ended = false;
    while (!ended && !BLOCK_ENDS.contains(lexer.kind())) {
      ended = lexer.at("return") || lexer.at("break");
      statements.add(statement());
      lexer.skip(";");
    }
    lexer.unnest();
    return new Block(statements.toArray(Statement[]::new));
  }

  private Statement statement() {
    int line = lexer.line();
    return switch (lexer.kind()) {
      case "if" -> conditional(line);
      case "while" -> whileLoop(line);
      case "repeat" -> repeatLoop(line);
      case "for" -> forLoop(line);
      case "do" -> doBlock("do", line);
      case "function" -> namedFunction(line);
      case "local" -> local(line);
      case "return" -> returning(line);
      case "break" -> breaking(line);
      default -> callOrAssignment(line);
    };
  }

  private Statement conditional(int line) {
    List<Expression> conditions = new ArrayList<>();
    List<Block> branches = new ArrayList<>();
    do {
      lexer.take();
      conditions.add(expressions.expression());
      lexer.expect("then");
      branches.add(block());
    } while (lexer.at("elseif"));
    if (lexer.skip("else")) {
      conditions.add(new Literals.Constant(true));
      branches.add(block());
    }
    lexer.close("end", "if", line);
    return new Control.If(
        line, conditions.toArray(Expression[]::new), branches.toArray(Block[]::new));
  }

  private Block doBlock(String opener, int line) {
    lexer.expect("do");
    Block body = block();
    lexer.close("end", opener, line);
    return body;
  }

  private Block loopBody(String opener, int line, List<String> variables) {
    int firstSlot = scope.nextSlot();
    variables.forEach(scope::declare);
    scope.openLoops++;
    Block body = doBlock(opener, line);
    scope.openLoops--;
    scope.forgetFrom(firstSlot);
    return body;
  }

  private Statement whileLoop(int line) {
    lexer.take();
    return new Loops.While(line, expressions.expression(), loopBody("while", line, List.of()));
  }

  private Statement repeatLoop(int line) {
    lexer.take();
    int firstSlot = scope.nextSlot();
    scope.openLoops++;
    Block body = statements();
    scope.openLoops--;
    lexer.close("until", "repeat", line);
    Expression condition = expressions.expression();
    scope.forgetFrom(firstSlot);
    return new Loops.Repeat(line, body, condition);
  }

  private Statement forLoop(int line) {
    lexer.take();
    int slot = scope.nextSlot();
    List<String> names = names();
    if (names.size() == 1 && lexer.skip("=")) {
      Expression start = expressions.expression();
      lexer.expect(",");
      Expression limit = expressions.expression();
      Expression step = lexer.skip(",") ? expressions.expression() : new Literals.Constant(1.0);
      return new Loops.Counting(line, slot, start, limit, step, loopBody("for", line, names));
    }
    if (names.size() == 1 && !lexer.at("in")) {
      throw lexer.error("'=' or 'in' expected");
    }
    lexer.expect("in");
    ExpressionList source = new ExpressionList(expressions.list());
    return new Loops.Iterating(line, slot, names.size(), source, loopBody("for", line, names));
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    do {
      names.add(lexer.name());
    } while (lexer.skip(","));
    return names;
  }

  private Statement namedFunction(int line) {
    lexer.take();
    Target target = expressions.variable();
    boolean isMethod = false;
    while (!isMethod && (lexer.at(".") || lexer.at(":"))) {
      isMethod = lexer.take().kind().equals(":");
      target = expressions.field(target);
    }
    return new Assignments.Single(line, target, function(isMethod, line));
  }

  private Statement local(int line) {
    lexer.take();
    int slot = scope.nextSlot();
    if (lexer.skip("function")) {
      String name = lexer.name();
      scope.declare(name);
      return new Block(
          new Assignments.Declaration(line, slot, 1, new ExpressionList(List.of())),
          new Assignments.Single(line, new Variables.Local(name, slot), function(false, line)));
    }
    List<String> names = names();
    ExpressionList values = new ExpressionList(lexer.skip("=") ? expressions.list() : List.of());
    names.forEach(scope::declare);
    return new Assignments.Declaration(line, slot, names.size(), values);
  }

  private Statement returning(int line) {
    lexer.take();
    List<Expression> values =
        BLOCK_ENDS.contains(lexer.kind()) || lexer.at(";") ? List.of() : expressions.list();
    return values.size() == 1 && values.get(0) instanceof Invocation call
        ? new Control.TailCall(line, call)
        : new Control.Return(line, new ExpressionList(values));
  }

  private Statement breaking(int line) {
    lexer.take();
    if (scope.openLoops == 0) {
      throw lexer.error("no loop to break");
    }
    return new Control.Break(line);
  }

  private Statement callOrAssignment(int line) {
    Expression first = expressions.suffixed();
    if (first instanceof Invocation call) {
      return new Control.CallStatement(line, call);
    }
    List<Target> targets = new ArrayList<>(List.of(assignable(first)));
    while (lexer.skip(",")) {
      targets.add(assignable(expressions.suffixed()));
      expressions.checkLength(targets);
    }
    lexer.expect("=");
    List<Expression> values = expressions.list();
    return targets.size() == 1 && values.size() == 1
        ? new Assignments.Single(line, targets.get(0), values.get(0))
        : new Assignments.Multiple(
            line, targets.toArray(Target[]::new), new ExpressionList(values));
  }

  private Target assignable(Expression expression) {
    if (expression instanceof Target target) {
      return target;
    }
    throw lexer.error("syntax error");
  }
}
