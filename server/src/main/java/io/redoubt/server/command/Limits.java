package io.redoubt.server.command;

import io.redoubt.server.keyspace.EvictionPolicy;
import io.redoubt.server.value.EncodingLimits;

/**
 * The settings that shape a group's state. They reach it through its log.
 *
 * @param version of the cluster map that they come from
 * @param memoryBytes what the group's keys and values may take
 * @param transitBytes what one reply may take, and also all large commands being staged
 * @param maxStringBytes {@code proto-max-bulk-len}
 */
public record Limits(
    long version,
    long memoryBytes,
    long transitBytes,
    int maxStringBytes,
    EvictionPolicy policy,
    EncodingLimits encodings) {
  /** With no eviction, and the default encodings. */
  public Limits(long version, long memoryBytes, long transitBytes, int maxStringBytes) {
    this(
        version,
        memoryBytes,
        transitBytes,
        maxStringBytes,
        EvictionPolicy.NOEVICTION,
        EncodingLimits.DEFAULT);
  }

  /** Eviction aims a little below the limit, so that most writes find room. */
  public long evictionTargetBytes() {
    return memoryBytes - memoryBytes / 50;
  }

  /** How far a script or a transaction that has begun to write may go over the limit. */
  public long overdraftBytes() {
    return Math.max(4 << 20, memoryBytes / 8);
  }

  public Limits withTransitBytes(long bytes) {
    return new Limits(version, memoryBytes, bytes, maxStringBytes, policy, encodings);
  }
}
