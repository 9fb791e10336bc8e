package io.redoubt.raft.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * What a peer said in its last answer to a ping.
 *
 * @param wallMillis the peer's wall clock at about {@code atNanos} on this node's monotonic clock
 * @param uncertaintyMillis half of the ping's round trip
 * @param appliedIndexes of each group that the peer runs
 */
public record PeerReport(
    long wallMillis, long atNanos, long uncertaintyMillis, Map<String, Long> appliedIndexes) {
  /** Wall clocks further apart than this disagree. */
  public static final long MAX_CLOCK_OFFSET_MILLIS = 2000;

  /** Compares with this node's clock as it is now, so a jump here shows at once. */
  public boolean agreesWithLocalClock() {
    long peerNow = wallMillis + NANOSECONDS.toMillis(System.nanoTime() - atNanos);
    long offset = Math.abs(peerNow - System.currentTimeMillis());
    return offset <= MAX_CLOCK_OFFSET_MILLIS + uncertaintyMillis;
  }

  static Frame encode(Map<String, Long> appliedIndexes) {
    int size = Long.BYTES;
    for (String group : appliedIndexes.keySet()) {
      size += 1 + group.length() + Long.BYTES;
    }
    Frame frame = Frame.allocate(Frame.PING, size);
    ByteBuffer body = frame.body().putLong(System.currentTimeMillis());
    appliedIndexes.forEach(
        (group, index) ->
            body.put((byte) group.length()).put(group.getBytes(US_ASCII)).putLong(index));
    return frame;
  }

  static PeerReport decode(Frame frame, long sentNanos) {
    long halfTrip = (System.nanoTime() - sentNanos) / 2;
    ByteBuffer body = frame.body();
    long wallMillis = body.getLong();
    Map<String, Long> appliedIndexes = new HashMap<>();
    while (body.hasRemaining()) {
      byte[] group = new byte[body.get()];
      body.get(group);
      appliedIndexes.put(new String(group, US_ASCII), body.getLong());
    }
    return new PeerReport(
        wallMillis, sentNanos + halfTrip, NANOSECONDS.toMillis(halfTrip), appliedIndexes);
  }
}
