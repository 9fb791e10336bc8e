package io.redoubt.server.channel;

import io.redoubt.proto.wire.Bytes;

/**
 * What was published.
 *
 * @param sharded whether it is for SSUBSCRIBE, whose channels are apart from all others
 */
public record Message(Bytes channel, Bytes payload, boolean sharded) {
  /** For the channel and the payload together. */
  public static final int MAX_BYTES = 8 << 20;

  private static final int OVERHEAD_BYTES = 64;

  public boolean isTooLarge() {
    return weight() > MAX_BYTES + OVERHEAD_BYTES;
  }

  /** About the memory that it takes while it is queued. */
  public long weight() {
    return (long) OVERHEAD_BYTES + channel.length() + payload.length();
  }
}
