package io.redoubt.server.channel;

import io.redoubt.proto.wire.Bytes;

/**
 * What was published.
 *
 * @param sharded whether it is for SSUBSCRIBE, whose channels are apart from all others
 */
public record Message(Bytes channel, Bytes payload, boolean sharded) {
  /** For a channel or a pattern. */
  public static final int MAX_NAME_BYTES = 64 << 10;

  /** A message has to fit into one frame between nodes. */
  public static final int MAX_PAYLOAD_BYTES = 7 << 20;

  private static final int OVERHEAD_BYTES = 128;

  public boolean isTooLarge() {
    return channel.length() > MAX_NAME_BYTES || payload.length() > MAX_PAYLOAD_BYTES;
  }

  /** About the memory that it takes while it is queued. */
  public long weight() {
    return (long) OVERHEAD_BYTES + channel.length() + payload.length();
  }

  /** A message that waits must not keep a whole request or log entry alive. */
  public Message copy() {
    return new Message(channel.copy(), payload.copy(), sharded);
  }
}
