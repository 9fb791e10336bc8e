package io.redoubt.server.script.lua.runtime;

/** Ends a run. No script can catch it. */
public final class BudgetExceededException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BudgetExceededException(long limit, String unit) {
    super("Script exceeded its budget of " + limit + " " + unit, null, false, false);
  }
}
