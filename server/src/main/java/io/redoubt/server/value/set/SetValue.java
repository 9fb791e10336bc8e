package io.redoubt.server.value.set;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.Decimals;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.Sampled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Distinct members. Removing some never takes a set back to a smaller encoding. */
public sealed interface SetValue extends Sampled<Bytes> permits IntSet, PackedSet, TableSet {
  /** An empty set that is an intset for as long as it can be. */
  static SetValue empty() {
    return IntSet.EMPTY;
  }

  /** An empty set that keeps its first members in their order, integers or not. */
  static SetValue emptyOfStrings() {
    return new PackedSet(Listpack.EMPTY);
  }

  /** The empty set that Redis starts from, when it has so many members to add. */
  static SetValue emptyFor(Bytes first, int members, Encodings encodings) {
    boolean integers =
        Decimals.parseLong(first).isPresent() && members <= encodings.limits().intsetEntries();
    return integers ? empty() : emptyOfStrings().expecting(members, encodings);
  }

  boolean contains(Bytes member);

  SetValue add(Bytes member, Encodings encodings);

  SetValue remove(Bytes member);

  /** This set, in a roomier encoding if that many members alone would not fit. */
  SetValue expecting(int members, Encodings encodings);

  /**
   * Visits about {@code count} members, or all if packed. Returns the next cursor, or 0 at the end.
   */
  default long scan(long cursor, long count, Consumer<Bytes> visitor) {
    forEach(visitor);
    return 0;
  }

  /** An equal intset if the members allow one, or else this set. */
  default SetValue asIntegersIfPossible(Encodings encodings) {
    if (size() > Math.min(encodings.limits().intsetEntries(), IntSet.MAX_MEMBERS)) {
      return this;
    }
    List<Long> numbers = new ArrayList<>();
    forEach(member -> Decimals.parseLong(member).ifPresent(numbers::add));
    return numbers.size() == size() ? IntSet.of(numbers) : this;
  }

  @Override
  default void forEachPart(Consumer<Bytes> parts) {
    forEach(parts);
  }

  @Override
  default Bytes nameOf(Bytes member) {
    return member;
  }

  @Override
  default String type() {
    return "set";
  }
}
