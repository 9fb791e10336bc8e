package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.value.Decimals;

/**
 * Where a command's keys are among its arguments: a fixed range, then a counted run as in ZUNION.
 *
 * @param first 0 if there is no fixed range
 * @param last counts from the end if negative
 * @param countAt the argument that says how many keys follow it, or 0
 */
public record KeyRange(int first, int last, int step, int countAt) {
  public static final KeyRange NONE = new KeyRange(0, 0, 0);
  public static final KeyRange FIRST = keyAt(1);
  public static final KeyRange FIRST_TWO = new KeyRange(1, 2, 1);
  public static final KeyRange ALL = new KeyRange(1, -1, 1);
  public static final KeyRange COUNTED = new KeyRange(0, 0, 0, 1);
  public static final KeyRange FIRST_THEN_COUNTED = new KeyRange(1, 1, 1, 2);

  public KeyRange(int first, int last, int step) {
    this(first, last, step, 0);
  }

  public static KeyRange keyAt(int index) {
    return new KeyRange(index, index, 1);
  }

  public boolean isEmpty() {
    return first == 0 && countAt == 0;
  }

  /** The index of the first key, or 0 if there is none. */
  public int firstIn(Args args) {
    return after(0, args);
  }

  /** The index of the key after the one at {@code index}, or 0. A bad count gives no keys. */
  public int after(int index, Args args) {
    int next = index == 0 ? first : index + step;
    if (first > 0 && next <= (last < 0 ? args.size() + last : last)) {
      return next;
    }
    if (countAt == 0) {
      return 0;
    }
    long count = Decimals.parseLong(args.get(countAt)).orElse(0);
    next = Math.max(index, countAt) + 1;
    return count < args.size() - countAt && next <= countAt + count ? next : 0;
  }
}
