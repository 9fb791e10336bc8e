package io.redoubt.server.value.zset;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.SipHash;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries in order, reached by bound or by rank in O(log n): Pugh's skiplist with spans, whose
 * nodes each hold a {@link Block}. Its shape differs between replicas, so no answer may depend on
 * it.
 *
 * <p>The head is a node like any other, but of full height. Only an empty list has an empty block.
 */
final class Skiplist {
  private static final int LEVELS = 12;
  private static final int MAX_BLOCK = 48;

  /** Every block but the last has at least this many entries. */
  private static final int MIN_BLOCK = 16;

  private final Node head = new Node(LEVELS);
  private final SipHash hasher;
  private long splits;
  private int size;
  private long footprint;

  private static final class Node {
    final @Nullable Node[] next;

    /** The entries from this node's first up to the next node's on a level, or else to the end. */
    final int[] spans;

    @Nullable Node previous;
    Block block = Block.EMPTY;

    /** Kept here so that a search seldom has to load the block. */
    double firstScore;

    Node(int height) {
      next = new Node[height];
      spans = new int[height];
    }

    void hold(Block held) {
      block = held;
      firstScore = held.size() == 0 ? 0 : held.scoreAt(0);
    }

    void link(int level, @Nullable Node successor, int span) {
      next[level] = successor;
      spans[level] = span;
      if (level == 0 && successor != null) {
        successor.previous = this;
      }
    }

    boolean startsBefore(Bound bound) {
      return firstScore == bound.score() ? block.precedes(0, bound) : firstScore < bound.score();
    }
  }

  /** On each level, the last node that starts at or before some rank, and where it starts. */
  private static final class Path {
    final Node[] nodes = new Node[LEVELS];
    final int[] starts = new int[LEVELS];

    Node node() {
      return nodes[0];
    }

    int start() {
      return starts[0];
    }
  }

  /** Heights come from the keyed hash, so that no client can aim at the tall nodes. */
  Skiplist(SipHash hasher) {
    this.hasher = hasher;
  }

  Skiplist copy() {
    Skiplist copy = new Skiplist(hasher);
    for (Node node = head; node != null; node = node.next[0]) {
      Path end = copy.pathTo(copy.size);
      copy.replace(end, end.node().block.followedBy(node.block));
    }
    copy.footprint = footprint;
    return copy;
  }

  long footprint() {
    return footprint;
  }

  int rank(Bound bound) {
    Node node = head;
    int start = 0;
    for (int level = LEVELS - 1; level >= 0; level--) {
      for (Node next = node.next[level];
          next != null && next.startsBefore(bound);
          next = node.next[level]) {
        start += node.spans[level];
        node = next;
      }
    }
    Block block = node.block;
    return start + Bisection.countWhile(block.size(), index -> block.precedes(index, bound));
  }

  Scored at(int rank) {
    Path path = pathTo(rank);
    Block block = path.node().block;
    return new Scored(block.memberAt(rank - path.start()), block.scoreAt(rank - path.start()));
  }

  void visit(int from, int to, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
    int first = descending ? to - 1 : from;
    Path path = pathTo(first);
    Node node = path.node();
    int index = first - path.start();
    for (int left = to - from; left > 0; left--, index += descending ? -1 : 1) {
      if (index < 0) {
        node = requireNonNull(node.previous);
        index = node.block.size() - 1;
      } else if (index == node.block.size()) {
        node = requireNonNull(node.next[0]);
        index = 0;
      }
      visitor.accept(node.block.memberAt(index), node.block.scoreAt(index));
    }
  }

  /** The member must be absent. */
  void add(Bytes member, double score) {
    int rank = rank(Bound.before(member, score));
    Path path = pathTo(rank);
    int index = rank - path.start();
    replace(path, path.node().block.splice(index, index, Block.of(member, score)));
    footprint += Block.footprint(member);
  }

  /** The entry must be present. */
  void remove(Bytes member, double score) {
    int rank = rank(Bound.before(member, score));
    removeRange(rank, rank + 1);
  }

  void removeRange(int from, int to) {
    for (int left = to - from; left > 0; ) {
      Path path = pathTo(from);
      Block block = path.node().block;
      int first = from - path.start();
      int end = Math.min(block.size(), first + left);
      for (int i = first; i < end; i++) {
        footprint -= Block.footprint(block.memberAt(i));
      }
      left -= end - first;
      replace(path, block.without(first, end));
    }
  }

  private Path pathTo(int rank) {
    Path path = new Path();
    Node node = head;
    int start = 0;
    for (int level = LEVELS - 1; level >= 0; level--) {
      for (Node next = node.next[level];
          next != null && start + node.spans[level] <= rank;
          next = node.next[level]) {
        start += node.spans[level];
        node = next;
      }
      path.nodes[level] = node;
      path.starts[level] = start;
    }
    return path;
  }

  /** Gives the path's node another block, and brings that back within its limits. */
  private void replace(Path path, Block block) {
    Node node = path.node();
    int growth = block.size() - node.block.size();
    for (int level = 0; level < LEVELS; level++) {
      path.nodes[level].spans[level] += growth;
    }
    size += growth;
    node.hold(block);
    if (block.size() < MIN_BLOCK && node.next[0] != null) {
      absorbNext(path);
    } else if (block.size() == 0 && size > 0) {
      absorbNext(pathTo(size - 1));
    }
    if (node.block.size() > MAX_BLOCK) {
      split(path);
    }
  }

  private void absorbNext(Path path) {
    Node gone = requireNonNull(path.node().next[0]);
    for (int level = 0; level < gone.next.length; level++) {
      Node before = path.nodes[level];
      before.link(level, gone.next[level], before.spans[level] + gone.spans[level]);
    }
    path.node().hold(path.node().block.followedBy(gone.block));
  }

  private void split(Path path) {
    Block block = path.node().block;
    int half = block.size() / 2;
    long coins = hasher.hash(Bytes.decimal(splits++));
    // One node in four reaches each next level.
    Node added = new Node(Math.min(LEVELS, 1 + Long.numberOfTrailingZeros(coins) / 2));
    added.hold(block.without(0, half));
    path.node().hold(block.without(half, block.size()));
    for (int level = 0; level < added.next.length; level++) {
      Node before = path.nodes[level];
      int distance = path.start() + half - path.starts[level];
      added.link(level, before.next[level], before.spans[level] - distance);
      before.link(level, added, distance);
    }
  }
}
