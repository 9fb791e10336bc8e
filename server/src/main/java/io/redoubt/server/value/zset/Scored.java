package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;

/** A member and its score, in the order of a sorted set. Zero and minus zero tie. */
public record Scored(Bytes member, double score) implements Comparable<Scored> {
  @Override
  public int compareTo(Scored other) {
    return score == other.score
        ? member.compareTo(other.member)
        : Double.compare(score, other.score);
  }
}
