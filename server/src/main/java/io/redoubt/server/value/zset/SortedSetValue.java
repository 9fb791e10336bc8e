package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Sampled;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;

/**
 * Members in order of score, then of bytes. No score is NaN. Ranks count from 0, and a range of
 * them runs from {@code from} up to, but without, {@code to}. A visitor must not change the set.
 */
public interface SortedSetValue extends Sampled<Scored> {
  static SortedSetValue empty() {
    return PackedSortedSet.EMPTY;
  }

  /** The most that a member adds to the footprint. */
  static long footprintOf(Bytes member) {
    return SkiplistSortedSet.footprintOf(member);
  }

  OptionalDouble score(Bytes member);

  /** The number of entries before the bound. */
  int rank(Bound bound);

  Scored at(int rank);

  void visit(int from, int to, boolean descending, ObjDoubleConsumer<Bytes> visitor);

  /**
   * Visits about {@code count} members from any cursor on, with their scores as ZSCAN prints them,
   * and gives the next cursor, or 0 at the end.
   */
  long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor);

  /** The same entries, in an encoding that has room for {@code count}. */
  SortedSetValue expecting(int count, Encodings encodings);

  SortedSetValue put(Bytes member, double score, Encodings encodings);

  SortedSetValue remove(Bytes member);

  SortedSetValue removeRange(int from, int to);

  /**
   * The number of members before this one, or also equal to it, if members are in order of bytes.
   */
  default int lexicalRank(Bytes member, boolean after) {
    double score = size() == 0 ? 0 : at(0).score();
    if (size() == 0 || score == at(size() - 1).score()) {
      return rank(new Bound(score, member, after));
    }
    // With several scores they may not be. Bisecting ranks still gives every replica one answer.
    Bound bound = new Bound(0, member, after);
    return Bisection.countWhile(size(), rank -> bound.follows(at(rank).member(), 0));
  }

  default void visitAll(ObjDoubleConsumer<Bytes> visitor) {
    visit(0, size(), false, visitor);
  }

  @Override
  default void forEach(Consumer<Scored> visitor) {
    visitAll((member, score) -> visitor.accept(new Scored(member, score)));
  }

  @Override
  default Bytes nameOf(Scored entry) {
    return entry.member();
  }

  @Override
  default String type() {
    return "zset";
  }

  @Override
  default void forEachPart(Consumer<Bytes> parts) {
    visitAll(
        (member, score) -> {
          parts.accept(member);
          parts.accept(Scores.full(score));
        });
  }
}
