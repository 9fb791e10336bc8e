package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.ElementTable;
import io.redoubt.server.value.Encodings;
import io.redoubt.server.value.SipHash;
import io.redoubt.server.value.Value;
import io.redoubt.server.value.ValueCodec;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.ObjDoubleConsumer;
import java.util.random.RandomGenerator;

/**
 * A large sorted set: a table from member to score, and a skiplist of the same entries.
 *
 * <p>Only the table reaches snapshots. So a fork takes the skiplist over instead of copying it, and
 * the original is then good for nothing but being saved.
 */
final class SkiplistSortedSet implements SortedSetValue, ChunkedValue {
  private static final int OBJECT_BYTES = 320;

  private final ElementTable scores;
  private final Skiplist order;

  SkiplistSortedSet(SipHash hasher) {
    this(new ElementTable(hasher), hasher);
  }

  /** Puts a table's entries in order one by one, which needs no working space. */
  SkiplistSortedSet(ElementTable scores, SipHash hasher) {
    this(scores, new Skiplist(hasher));
    scores.forEach((member, score) -> order.add(member, Scores.read(score)));
  }

  private SkiplistSortedSet(ElementTable scores, Skiplist order) {
    this.scores = scores;
    this.order = order;
  }

  static long footprintOf(Bytes member) {
    return ElementTable.footprintOf(member, Scores.full(0)) + Block.footprint(member);
  }

  @Override
  public String encoding() {
    return "skiplist";
  }

  @Override
  public int tag() {
    return ValueCodec.SKIPLIST;
  }

  @Override
  public long footprint() {
    return OBJECT_BYTES + scores.footprint() + order.footprint();
  }

  @Override
  public int size() {
    return scores.size();
  }

  @Override
  public OptionalDouble score(Bytes member) {
    Bytes score = scores.get(member);
    return score == null ? OptionalDouble.empty() : OptionalDouble.of(Scores.read(score));
  }

  @Override
  public int rank(Bound bound) {
    return order.rank(bound);
  }

  @Override
  public Scored at(int rank) {
    return order.at(rank);
  }

  @Override
  public void visit(int from, int to, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
    order.visit(from, to, descending, visitor);
  }

  @Override
  public long scan(long cursor, long count, BiConsumer<Bytes, Bytes> visitor) {
    return scores.scan(
        cursor,
        count,
        (member, score) -> visitor.accept(member, Doubles.formatInFull(Scores.read(score))));
  }

  @Override
  public Scored random(RandomGenerator random) {
    ElementTable.Entry entry = scores.random(random);
    return new Scored(entry.key(), Scores.read(entry.value()));
  }

  @Override
  public SortedSetValue expecting(int count, Encodings encodings) {
    return this;
  }

  @Override
  public SortedSetValue put(Bytes member, double score, Encodings encodings) {
    put(member, score);
    return this;
  }

  void put(Bytes member, double score) {
    Bytes old = scores.put(member, Scores.full(score));
    if (old != null) {
      order.remove(member, Scores.read(old));
    }
    order.add(member, score);
  }

  @Override
  public SortedSetValue remove(Bytes member) {
    Bytes old = scores.remove(member);
    if (old != null) {
      order.remove(member, Scores.read(old));
    }
    return this;
  }

  @Override
  public SortedSetValue removeRange(int from, int to) {
    order.visit(from, to, false, (member, score) -> scores.remove(member));
    order.removeRange(from, to);
    return this;
  }

  @Override
  public Value copy() {
    return new SkiplistSortedSet(scores.copy(), order.copy());
  }

  @Override
  public ChunkedValue fork() {
    return new SkiplistSortedSet(scores.fork(), order);
  }

  @Override
  public void packHead(Packer out) {
    // The chunks hold everything.
  }

  @Override
  public void saveChangedChunks(ChunkSink sink) {
    scores.saveChangedChunks(sink);
  }
}
