package io.redoubt.server.value.zset;

import java.util.function.IntPredicate;

/** Binary search over indexes. */
final class Bisection {
  private Bisection() {}

  /** The number of indexes below {@code size} that pass, if those come first. */
  static int countWhile(int size, IntPredicate passes) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (passes.test(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
