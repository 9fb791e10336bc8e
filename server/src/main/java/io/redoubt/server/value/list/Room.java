package io.redoubt.server.value.list;

import io.redoubt.server.value.EncodingLimits;

/** The most that a packed list may hold. Its bytes include two for each element, as Redis's do. */
record Room(int elements, int elementBytes, int bytes) {
  private static final int SMALLEST_SIZE_LIMIT = 4 << 10;
  private static final int LAST_SIZE_LEVEL = -5;

  static Room of(EncodingLimits limits) {
    int setting = limits.listSize();
    if (setting >= 0) {
      return new Room(Math.max(1, setting), limits.listValue(), EncodingLimits.MAX_PACKED_BYTES);
    }
    int bytes = SMALLEST_SIZE_LIMIT << (-1 - Math.max(setting, LAST_SIZE_LEVEL));
    return new Room(Integer.MAX_VALUE, bytes, bytes);
  }

  /**
   * What a quicklist has to shrink to, so that a list near the limit does not convert to and fro.
   */
  Room half() {
    return new Room(elements / 2, elementBytes, bytes / 2);
  }

  boolean holds(long count, long size) {
    return count <= elements && size <= bytes;
  }
}
