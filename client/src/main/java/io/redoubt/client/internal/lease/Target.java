package io.redoubt.client.internal.lease;

import static com.google.common.base.Preconditions.checkArgument;

import io.redoubt.client.internal.stream.Line;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One lock in one cluster.
 *
 * @param sharing the options of LOCK.ACQUIRE that say which holds go together
 */
public record Target(Site site, Bytes name, List<String> sharing) {
  private static final int MAX_NAME_BYTES = 4096;

  public static Target of(Site site, String name, String... sharing) {
    return new Target(site, nameOf(name), List.of(sharing));
  }

  public static Bytes nameOf(String name) {
    Bytes bytes = Bytes.utf8(name);
    checkArgument(
        bytes.length() <= MAX_NAME_BYTES,
        "a lock's name may have %s bytes, not %s",
        MAX_NAME_BYTES,
        bytes.length());
    return bytes;
  }

  Line newLine() {
    return site.dispatcher().newLine(Slots.of(name));
  }

  Args acquire(Bytes owner, long leaseMillis, long waitMillis) {
    List<Bytes> parts = new ArrayList<>(10);
    Collections.addAll(parts, Bytes.utf8("LOCK.ACQUIRE"), name, owner, Bytes.decimal(leaseMillis));
    if (waitMillis > 0) {
      Collections.addAll(parts, Bytes.utf8("WAIT"), Bytes.decimal(waitMillis));
    }
    sharing.forEach(word -> parts.add(Bytes.utf8(word)));
    parts.add(Bytes.utf8("WITHWAIT"));
    return Args.of(parts);
  }

  Args renew(long token, long leaseMillis) {
    return Args.of(
        Bytes.utf8("LOCK.RENEW"), name, Bytes.decimal(token), Bytes.decimal(leaseMillis));
  }

  Args raise(long token, long higher) {
    return Args.of(Bytes.utf8("LOCK.RAISE"), name, Bytes.decimal(token), Bytes.decimal(higher));
  }

  Args release(long token) {
    return Args.of(Bytes.utf8("LOCK.RELEASE"), name, Bytes.decimal(token));
  }

  Args abandon(Bytes owner) {
    return Args.of(Bytes.utf8("LOCK.ABANDON"), name, owner);
  }

  Args observe(long token, long waitMillis) {
    return Args.of(
        Bytes.utf8("LOCK.OBSERVE"),
        name,
        Bytes.decimal(token),
        Bytes.utf8("WAIT"),
        Bytes.decimal(waitMillis));
  }
}
