package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;

/**
 * Where a command's keys are among its arguments.
 *
 * @param first 0 if it has none
 * @param last counts from the end if negative
 */
public record KeyRange(int first, int last, int step) {
  public static final KeyRange NONE = new KeyRange(0, 0, 0);
  public static final KeyRange FIRST = keyAt(1);
  public static final KeyRange FIRST_TWO = new KeyRange(1, 2, 1);
  public static final KeyRange ALL = new KeyRange(1, -1, 1);

  public static KeyRange keyAt(int index) {
    return new KeyRange(index, index, 1);
  }

  public boolean isEmpty() {
    return first == 0;
  }

  public int lastIn(Args args) {
    return last < 0 ? args.size() + last : last;
  }
}
