package io.redoubt.client;

import java.util.List;

/** An integer inside a bitmap, and the steps of {@link BitmapCommands#bitfield} that use it. */
public final class BitField {
  private final String type;
  private final long offset;

  /** What a step does with a number that does not fit. */
  public enum Overflow {
    /** Keeps the low bits. */
    WRAP,
    /** Stops at the least or greatest value. */
    SAT,
    /** Changes nothing, and gives an empty result. */
    FAIL
  }

  /** One reading or change of a field. */
  public static final class Step {
    final List<String> words;
    final boolean writes;

    private Step(boolean writes, Object... words) {
      this.words = Words.plus(List.of(), words);
      this.writes = writes;
    }
  }

  private BitField(String type, long offset) {
    this.type = type;
    this.offset = offset;
  }

  /** 1 to 64 bits, starting at bit {@code offset}. */
  public static BitField signed(int bits, long offset) {
    return new BitField("i" + bits, offset);
  }

  /** 1 to 63 bits, starting at bit {@code offset}. */
  public static BitField unsigned(int bits, long offset) {
    return new BitField("u" + bits, offset);
  }

  /** Gives the value. */
  public Step get() {
    return new Step(false, "GET", type, offset);
  }

  /** Gives the old value, and wraps on overflow. */
  public Step set(long value) {
    return set(value, Overflow.WRAP);
  }

  /** Gives the old value. */
  public Step set(long value, Overflow overflow) {
    return new Step(true, "OVERFLOW", overflow, "SET", type, offset, value);
  }

  /** Gives the new value, and wraps on overflow. */
  public Step incrby(long amount) {
    return incrby(amount, Overflow.WRAP);
  }

  /** Gives the new value. */
  public Step incrby(long amount, Overflow overflow) {
    return new Step(true, "OVERFLOW", overflow, "INCRBY", type, offset, amount);
  }
}
