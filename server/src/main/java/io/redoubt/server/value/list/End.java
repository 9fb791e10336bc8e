package io.redoubt.server.value.list;

/** An end of a list, as commands name it. The left one has index 0. */
public enum End {
  LEFT,
  RIGHT
}
