package io.redoubt.client.internal.lease;

import static com.google.common.base.Preconditions.checkArgument;

import io.redoubt.proto.wire.Bytes;
import java.time.Duration;

/**
 * How a lock is to be held.
 *
 * @param renewed whether the lease is renewed without the holder asking
 * @param label ends each owner's name, for others to read
 */
public record Terms(long leaseMillis, boolean renewed, String label) {
  public static final Terms DEFAULT = new Terms(10_000, true, "");

  private static final Duration SHORTEST_LEASE = Duration.ofMillis(1);
  private static final Duration LONGEST_LEASE = Duration.ofMillis(Integer.MAX_VALUE);
  private static final int MAX_LABEL_BYTES = 960;
  private static final String LABEL_MARK = "/";

  public Terms withLease(Duration lease, boolean renewed) {
    checkArgument(
        lease.compareTo(SHORTEST_LEASE) >= 0 && lease.compareTo(LONGEST_LEASE) <= 0,
        "a lease must be 1 to 2^31-1 ms, not %s",
        lease);
    return new Terms(lease.toMillis(), renewed, label);
  }

  public Terms withLabel(String label) {
    int bytes = Bytes.utf8(label).length();
    checkArgument(
        bytes > 0 && bytes <= MAX_LABEL_BYTES,
        "a candidate's name must have 1 to %s bytes, not %s",
        MAX_LABEL_BYTES,
        bytes);
    return new Terms(leaseMillis, renewed, label);
  }

  /** An owner without a label, as other clients may choose one, stands for itself. */
  public static String labelOf(String owner) {
    return owner.substring(owner.indexOf(LABEL_MARK) + 1);
  }

  Bytes owner(String uniqueId) {
    return Bytes.utf8(label.isEmpty() ? uniqueId : uniqueId + LABEL_MARK + label);
  }
}
