package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.ListpackValue;
import io.redoubt.server.value.ValueCodec;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.ObjDoubleConsumer;
import java.util.random.RandomGenerator;

/** A small sorted set: members and scores alternate, in order of rank. */
record PackedSortedSet(Listpack pack) implements SortedSetValue, ListpackValue {
  static final PackedSortedSet EMPTY = new PackedSortedSet(Listpack.EMPTY);

  /** The most that an entry takes besides its member. */
  private static final int ENTRY_BYTES = 2 * Packer.MAX_INT_BYTES + Double.BYTES;

  @Override
  public int tag() {
    return ValueCodec.PACKED_SORTED_SET;
  }

  @Override
  public int size() {
    return pack.size() / 2;
  }

  @Override
  public OptionalDouble score(Bytes member) {
    Listpack.Cursor cursor = pack.cursor().seek(member, 2);
    return cursor.hasElement() ? OptionalDouble.of(next(cursor).score()) : OptionalDouble.empty();
  }

  @Override
  public int rank(Bound bound) {
    int rank = 0;
    for (Listpack.Cursor cursor = pack.cursor(); cursor.hasElement(); rank++) {
      Scored entry = next(cursor);
      if (!bound.follows(entry.member(), entry.score())) {
        break;
      }
    }
    return rank;
  }

  @Override
  public Scored at(int rank) {
    return next(cursorAt(rank));
  }

  @Override
  public void visit(int from, int to, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
    Scored[] entries = new Scored[to - from];
    Listpack.Cursor cursor = cursorAt(from);
    for (int i = 0; i < entries.length; i++) {
      entries[descending ? entries.length - 1 - i : i] = next(cursor);
    }
    for (Scored entry : entries) {
      visitor.accept(entry.member(), entry.score());
    }
  }

  @Override
  public long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor) {
    visitAll((member, score) -> visitor.accept(member, Doubles.format(score)));
    return 0;
  }

  @Override
  public Scored random(RandomGenerator random) {
    return at(random.nextInt(size()));
  }

  @Override
  public SortedSetValue expecting(int count, Encodings encodings) {
    return count > encodings.limits().zsetEntries() ? unpacked(encodings) : this;
  }

  @Override
  public SortedSetValue put(Bytes member, double score, Encodings encodings) {
    EncodingLimits limits = encodings.limits();
    PackedSortedSet others = remove(member);
    boolean allowed =
        others.size() < size()
            || (size() < limits.zsetEntries() && member.length() <= limits.zsetValue());
    if (!allowed
        || others.footprint() + member.length() + ENTRY_BYTES > EncodingLimits.MAX_PACKED_BYTES) {
      return unpacked(encodings).put(member, score, encodings);
    }
    int rank = others.rank(Bound.before(member, score));
    return new PackedSortedSet(others.cursorAt(rank).splice(0, member, Scores.compact(score)));
  }

  @Override
  public PackedSortedSet remove(Bytes member) {
    Listpack.Cursor cursor = pack.cursor().seek(member, 2);
    return cursor.hasElement() ? new PackedSortedSet(cursor.splice(2)) : this;
  }

  @Override
  public SortedSetValue removeRange(int from, int to) {
    return new PackedSortedSet(cursorAt(from).splice(2 * (to - from)));
  }

  private SortedSetValue unpacked(Encodings encodings) {
    SkiplistSortedSet large = new SkiplistSortedSet(encodings.hasher());
    visitAll(large::put);
    return large;
  }

  private Listpack.Cursor cursorAt(int rank) {
    return pack.cursor().skip(2 * rank);
  }

  private static Scored next(Listpack.Cursor cursor) {
    Scored entry = new Scored(cursor.element(), Scores.read(cursor.skip(1).element()));
    cursor.skip(1);
    return entry;
  }
}
