package io.redoubt.client;

/** An end of a list. */
public enum ListEnd {
  /** The head, at index 0. */
  LEFT,
  /** The tail, at index -1. */
  RIGHT
}
