package io.redoubt.client;

import io.redoubt.proto.wire.Reply;
import java.util.List;

/**
 * Where two strings have their longest common subsequence.
 *
 * @param matches the unbroken runs, from the last to the first
 * @param length of the whole subsequence, with the runs that were too short to list
 */
public record LcsMatches(List<Match> matches, long length) {
  /** A run of bytes that starts at {@code first} in one string and {@code second} in the other. */
  public record Match(long first, long second, long length) {}

  static LcsMatches decode(Reply reply) {
    List<Reply> map = Decoders.items(reply);
    return new LcsMatches(
        Decoders.list(LcsMatches::match).apply(map.get(1)), Decoders.number(map.get(3)));
  }

  private static Match match(Reply reply) {
    List<List<Long>> ranges = Decoders.list(Decoders.list(Decoders::number)).apply(reply);
    long first = ranges.get(0).get(0);
    return new Match(first, ranges.get(1).get(0), ranges.get(0).get(1) - first + 1);
  }
}
