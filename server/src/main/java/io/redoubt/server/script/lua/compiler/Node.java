package io.redoubt.server.script.lua.compiler;

import java.util.Arrays;
import java.util.stream.Stream;

/** A node of the syntax tree. It knows what running it costs. */
abstract class Node {
  /** The levels of the tree from here down, and so of the Java stack. */
  final int height;

  /** The nodes that may run with this one. Statements inside it pay for themselves. */
  final int steps;

  Node(Node... children) {
    this(1, children);
  }

  Node(int ownSteps, Node... children) {
    int tallest = 0;
    int total = ownSteps;
    for (Node child : children) {
      tallest = Math.max(tallest, child.height);
      total += child instanceof Statement ? 0 : child.steps;
    }
    height = tallest + 1;
    steps = total;
  }

  static Node[] join(Node[] first, Node... second) {
    return Stream.of(first, second).flatMap(Arrays::stream).toArray(Node[]::new);
  }
}
