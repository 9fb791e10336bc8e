package io.redoubt.server.script.lua.compiler;

/** A node with an effect. */
abstract class Statement extends Node {
  /** How a statement ended. */
  enum Exit {
    NORMAL,
    BREAK,
    /** The results are in the frame. */
    RETURN,
    /** The function to go on with, and its arguments, are in the frame. */
    TAIL_CALL
  }

  final int line;

  Statement(int line, Node... children) {
    super(children);
    this.line = line;
  }

  abstract Exit run(Frame frame);

  /** Pays for running it once, or for one more round of a loop. */
  final void pay(Frame frame) {
    frame.line = line;
    frame.vm.step(steps);
  }
}
