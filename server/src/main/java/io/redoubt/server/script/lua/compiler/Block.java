package io.redoubt.server.script.lua.compiler;

/** Statements in a row. */
final class Block extends Statement {
  private final Statement[] statements;

  Block(Statement... statements) {
    super(statements.length == 0 ? 1 : statements[0].line, statements);
    this.statements = statements;
  }

  @Override
  Exit run(Frame frame) {
    for (Statement statement : statements) {
      statement.pay(frame);
      Exit exit = statement.run(frame);
      if (exit != Exit.NORMAL) {
        return exit;
      }
    }
    return Exit.NORMAL;
  }
}
