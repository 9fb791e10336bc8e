package io.redoubt.client;

import static io.redoubt.client.Commands.await;

import java.util.List;
import java.util.OptionalLong;

/** Strings as arrays of bits. Bit 0 is the highest bit of the first byte. */
public sealed interface BitmapCommands<K, V> permits Commands {
  /** SETBIT: changes one bit, growing the string if needed, and returns the old bit. */
  default boolean setbit(K key, long offset, boolean bit) {
    return await(awaitable().setbit(key, offset, bit));
  }

  /** GETBIT: one bit; false past the end. */
  default boolean getbit(K key, long offset) {
    return await(awaitable().getbit(key, offset));
  }

  /** BITCOUNT: how many bits are set. */
  default long bitcount(K key) {
    return await(awaitable().bitcount(key));
  }

  /** BITCOUNT within a range. */
  default long bitcount(K key, BitRange range) {
    return await(awaitable().bitcount(key, range));
  }

  /** BITPOS: the offset of the first such bit. Past its end, the string counts as clear bits. */
  default OptionalLong bitpos(K key, boolean bit) {
    return await(awaitable().bitpos(key, bit));
  }

  /** BITPOS from a byte onwards. Past its end, the string counts as clear bits. */
  default OptionalLong bitpos(K key, boolean bit, long firstByte) {
    return await(awaitable().bitpos(key, bit, firstByte));
  }

  /** BITPOS within a range. The offset still counts from the start of the string. */
  default OptionalLong bitpos(K key, boolean bit, BitRange range) {
    return await(awaitable().bitpos(key, bit, range));
  }

  /** BITOP: stores the combined sources in the target, and returns its length in bytes. */
  @SuppressWarnings("unchecked") // The array is only read.
  default long bitop(BitOperation operation, K target, K... sources) {
    return await(awaitable().bitop(operation, target, sources));
  }

  /**
   * BITFIELD, or BITFIELD_RO if no step writes: runs the steps at one instant, and returns a result
   * for each.
   */
  default List<OptionalLong> bitfield(K key, BitField.Step... steps) {
    return await(awaitable().bitfield(key, steps));
  }

  private AsyncBitmapCommands<K, V> awaitable() {
    return ((Commands<K, V>) this).awaitable;
  }
}
