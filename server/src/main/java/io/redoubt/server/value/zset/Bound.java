package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A place between the entries of a sorted set.
 *
 * @param member null to stand for all members with the score
 * @param after whether the place is just after what it names, or just before
 */
public record Bound(double score, @Nullable Bytes member, boolean after) {
  public static Bound before(Bytes member, double score) {
    return new Bound(score, member, false);
  }

  boolean follows(Bytes otherMember, double otherScore) {
    if (otherScore != score) {
      return otherScore < score;
    }
    int order = member == null ? 0 : otherMember.compareTo(member);
    return order == 0 ? after : order < 0;
  }
}
