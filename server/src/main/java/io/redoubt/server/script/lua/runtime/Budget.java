package io.redoubt.server.script.lua.runtime;

/**
 * The work and memory left to one run. Both are counted by fixed rules, and never measured, so
 * every replica stops a script at the same point.
 *
 * <p>A step is about as much work as one node of the syntax tree. Memory is what the last {@link
 * Census} found alive, plus all that was allocated since.
 */
public final class Budget {
  /** A place for a value, with the box of a number. */
  public static final int SLOT_BYTES = 24;

  /** A table or a function, apart from its slots. */
  public static final int OBJECT_BYTES = 96;

  /** A string, apart from its characters. */
  static final int STRING_BYTES = 40;

  private static final int BYTES_PER_STEP = 16;

  private final long maxSteps;
  private final long maxBytes;
  private long stepsLeft;
  private long bytes;
  private long pinnedBytes;
  private long censusAtBytes;
  private int lastAddress;

  public Budget(long maxSteps, long maxBytes) {
    this.maxSteps = maxSteps;
    this.maxBytes = maxBytes;
    stepsLeft = maxSteps;
    planCensus();
  }

  public void spend(long steps) {
    stepsLeft -= steps;
    if (stepsLeft < 0) {
      throw new BudgetExceededException(maxSteps, "instructions");
    }
  }

  /** Pays for copying, comparing or hashing this many bytes in bulk. */
  public void scan(long length) {
    spend(length / BYTES_PER_STEP);
  }

  public void allocate(long size) {
    bytes += size;
    if (bytes > maxBytes) {
      throw new BudgetExceededException(maxBytes, "bytes of memory");
    }
    scan(size);
  }

  public void allocateString(long length) {
    allocate(STRING_BYTES + length);
  }

  public void allocateSlots(long count) {
    allocate(SLOT_BYTES * count);
  }

  /** Allocates memory that no census sees, and that is therefore never given back. */
  public void pin(long size) {
    allocate(size);
    pinnedBytes += size;
  }

  public long maxBytes() {
    return maxBytes;
  }

  public long bytesInUse() {
    return bytes;
  }

  int nextAddress() {
    return ++lastAddress;
  }

  boolean wantsCensus() {
    return bytes > censusAtBytes;
  }

  /**
   * A census counts a short string once for each reference, so the old figure may be the better
   * one.
   */
  void settle(long liveBytes) {
    bytes = Math.min(bytes, liveBytes + pinnedBytes);
    planCensus();
  }

  /** A census runs only between statements, so most of the free room is kept for the next one. */
  private void planCensus() {
    censusAtBytes = bytes + (maxBytes - bytes) / 4;
  }
}
