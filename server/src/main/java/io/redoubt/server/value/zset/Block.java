package io.redoubt.server.value.zset;

import io.redoubt.proto.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A few neighbouring entries of a {@link Skiplist}. A block never changes, so the views that it
 * hands out stay valid.
 *
 * <p>Small members lie in one array, so they cost no object each. A large one has an array of its
 * own, so that a change to its neighbours does not copy it.
 */
final class Block {
  static final Block EMPTY = new Block(0, 0, false);

  private static final int MAX_INLINE_BYTES = 128;

  private final double[] scores;

  /** Where each member begins in {@link #inline}, and where the last ends. */
  private final char[] offsets;

  private final byte[] inline;

  /** The large members by index, or null if there are none. */
  private final @Nullable Bytes @Nullable [] large;

  private Block(int size, int inlineBytes, boolean hasLarge) {
    scores = new double[size];
    offsets = new char[size + 1];
    inline = new byte[inlineBytes];
    large = hasLarge ? new Bytes[size] : null;
  }

  /** One entry, with a copy of its member. */
  static Block of(Bytes member, double score) {
    Block block = new Block(1, isLarge(member) ? 0 : member.length(), isLarge(member));
    block.scores[0] = score;
    if (block.large != null) {
      block.large[0] = member.copy();
    } else {
      block.offsets[1] = (char) member.length();
      member.copyTo(block.inline, 0);
    }
    return block;
  }

  /** What an entry is charged, with its share of a block and a node. */
  static long footprint(Bytes member) {
    return member.length() + (isLarge(member) ? 96L : 18L);
  }

  int size() {
    return scores.length;
  }

  double scoreAt(int index) {
    return scores[index];
  }

  Bytes memberAt(int index) {
    Bytes member = large == null ? null : large[index];
    return member != null
        ? member
        : Bytes.wrap(inline, offsets[index], offsets[index + 1] - offsets[index]);
  }

  boolean precedes(int index, Bound bound) {
    return scores[index] == bound.score()
        ? bound.follows(memberAt(index), scores[index])
        : scores[index] < bound.score();
  }

  /**
   * A block in which all of {@code inserted} replaces the entries from {@code from} up to {@code
   * to}.
   */
  Block splice(int from, int to, Block inserted) {
    Block block =
        new Block(
            size() - (to - from) + inserted.size(),
            inline.length - (offsets[to] - offsets[from]) + inserted.inline.length,
            hasLarge(0, from) || inserted.large != null || hasLarge(to, size()));
    block.fill(0, this, 0, from);
    block.fill(from, inserted, 0, inserted.size());
    block.fill(from + inserted.size(), this, to, size());
    return block;
  }

  Block without(int from, int to) {
    return splice(from, to, EMPTY);
  }

  Block followedBy(Block next) {
    return splice(size(), size(), next);
  }

  private void fill(int at, Block source, int from, int to) {
    System.arraycopy(source.scores, from, scores, at, to - from);
    System.arraycopy(
        source.inline,
        source.offsets[from],
        inline,
        offsets[at],
        source.offsets[to] - source.offsets[from]);
    int shift = offsets[at] - source.offsets[from];
    for (int i = 1; i <= to - from; i++) {
      offsets[at + i] = (char) (source.offsets[from + i] + shift);
    }
    if (large != null && source.large != null) {
      System.arraycopy(source.large, from, large, at, to - from);
    }
  }

  private boolean hasLarge(int from, int to) {
    for (int i = from; large != null && i < to; i++) {
      if (large[i] != null) {
        return true;
      }
    }
    return false;
  }

  private static boolean isLarge(Bytes member) {
    return member.length() > MAX_INLINE_BYTES;
  }
}
