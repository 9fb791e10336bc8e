package io.redoubt.server.script.lua.runtime;

/** Builds a string, and pays for each piece before it is added. */
public final class TextBuffer extends Traced {
  /** A growing builder has spare room, and the finished string is a copy. */
  private static final int BYTES_PER_CHARACTER = 2;

  private final Budget budget;
  private final StringBuilder text = new StringBuilder();

  public TextBuffer(Budget budget) {
    this.budget = budget;
  }

  /** Adds the lowest eight bits. */
  public void add(int character) {
    budget.spend(1);
    budget.allocate(BYTES_PER_CHARACTER);
    text.append((char) (character & 0xff));
  }

  public void add(String piece) {
    budget.spend(2);
    budget.allocate((long) BYTES_PER_CHARACTER * piece.length());
    text.append(piece);
  }

  public int length() {
    return text.length();
  }

  public String finish() {
    budget.allocateString(0);
    return text.toString();
  }

  @Override
  protected void trace(Census census) {
    census.count((long) BYTES_PER_CHARACTER * text.length());
  }
}
