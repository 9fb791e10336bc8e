package io.redoubt.server.value.list;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.StoredChunks;
import io.redoubt.server.value.ValueCodec;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * A long list: a ring of packed nodes, none of them empty.
 *
 * <p>Only the node at an end is ever changed. An edit in the middle lifts nodes off the nearer end
 * until it is there, and puts them back, which costs about as much as the walk to find the place.
 *
 * <p>Where nodes begin depends on their content alone, never on spare room, which a restore loses.
 */
final class Quicklist implements ListValue, ChunkedValue {
  private static final int OBJECT_BYTES = 192;
  private static final int NODE_OVERHEAD_BYTES = 80;

  private final Deque<ListNode> nodes = new ArrayDeque<>(1);

  /** The number of forks that led here. Nodes of earlier generations are shared. */
  private final int generation;

  /** The nodes' order at the fork. */
  private final long[] savedOrder;

  private long lastNumber;
  private int size;
  private long bytes;

  private Quicklist(int generation, Collection<ListNode> saved, long lastNumber) {
    this.generation = generation;
    this.savedOrder = NodeChunks.orderOf(saved);
    this.lastNumber = lastNumber;
  }

  static Quicklist of(List<Bytes> elements) {
    Quicklist list = new Quicklist(0, List.of(), NodeChunks.NONE);
    elements.forEach(element -> list.push(End.RIGHT, element));
    return list;
  }

  static Quicklist restore(Unpacker head, Map<Long, Bytes> chunks) {
    Quicklist list = new Quicklist(0, List.of(), head.varint());
    NodeChunks.load(head.varint(), chunks).forEach(node -> list.attach(End.RIGHT, node));
    return list;
  }

  static void forEachStored(Unpacker head, StoredChunks chunks, Consumer<Bytes> visitor) {
    long lastNumber = head.varint();
    NodeChunks.forEach(
        head.varint(),
        chunks,
        node -> {
          Quicklist part = new Quicklist(0, List.of(), lastNumber);
          part.attach(End.RIGHT, node);
          part.forEachPart(visitor);
        });
  }

  @Override
  public void packHead(Packer out) {
    out.varint(lastNumber).varint(nodes.getFirst().number);
  }

  @Override
  public void saveChangedChunks(ChunkSink sink) {
    NodeChunks.save(nodes, generation, savedOrder, sink);
  }

  @Override
  public Quicklist fork() {
    Quicklist fork = new Quicklist(generation + 1, nodes, lastNumber);
    nodes.forEach(node -> fork.attach(End.RIGHT, node));
    return fork;
  }

  @Override
  public Quicklist copy() {
    Quicklist copy = new Quicklist(0, List.of(), lastNumber);
    nodes.forEach(node -> copy.attach(End.RIGHT, node.copy(copy.generation)));
    return copy;
  }

  @Override
  public String encoding() {
    return "quicklist";
  }

  @Override
  public int tag() {
    return ValueCodec.QUICKLIST;
  }

  /** The two end nodes are charged the most spare room that they can have. */
  @Override
  public long footprint() {
    return OBJECT_BYTES
        + (long) NODE_OVERHEAD_BYTES * nodes.size()
        + bytes
        + 2 * Math.min(bytes, ListNode.MAX_BYTES);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void forRange(int from, int count, Consumer<Bytes> visitor) {
    Iterator<ListNode> walk = nodes.iterator();
    int skipped = from;
    if (nearerEnd(from) == End.RIGHT) {
      Deque<ListNode> rest = new ArrayDeque<>();
      Iterator<ListNode> back = nodes.descendingIterator();
      for (skipped = from - size; skipped < 0; skipped += rest.getFirst().count()) {
        rest.addFirst(back.next());
      }
      walk = rest.iterator();
    }
    for (int left = count; left > 0; ) {
      ListNode node = walk.next();
      if (skipped < node.count()) {
        int taken = Math.min(left, node.count() - skipped);
        node.forRange(skipped, taken, visitor);
        left -= taken;
      }
      skipped = Math.max(0, skipped - node.count());
    }
  }

  @Override
  public void search(End from, Bytes wanted, int reach, IntPredicate found) {
    Iterator<ListNode> walk = from == End.LEFT ? nodes.iterator() : nodes.descendingIterator();
    for (int passed = 0; passed < Math.min(size, reach); ) {
      ListNode node = walk.next();
      int base = passed;
      if (!node.search(from, wanted, reach - base, distance -> found.test(base + distance))) {
        return;
      }
      passed += node.count();
    }
  }

  @Override
  public ListValue push(End end, List<Bytes> elements, EncodingLimits limits) {
    for (Bytes element : elements) {
      push(end, element);
    }
    return this;
  }

  @Override
  public ListValue drop(End end, int count, EncodingLimits limits) {
    int left = count;
    while (left > 0 && nodeAt(end).count() <= left) {
      left -= detach(end).count();
    }
    if (left > 0) {
      ListNode node = writable(detach(end));
      node.drop(end, left);
      attach(end, node);
    }
    return packedIfSmall(limits);
  }

  @Override
  public ListValue splice(int index, int removed, Bytes element, EncodingLimits limits) {
    End end = nearerEnd(index);
    int beyond = end == End.LEFT ? index : size - index - removed;
    Deque<ListNode> lifted = new ArrayDeque<>();
    while (beyond > 0 && nodeAt(end).count() <= beyond) {
      beyond -= nodeAt(end).count();
      lifted.push(detach(end));
    }
    List<Bytes> elements = detach(end).elements();
    int within = end == End.LEFT ? beyond : elements.size() - beyond - removed;
    elements.subList(within, within + removed).clear();
    elements.add(within, element);
    lift(end, elements, lifted);
    putBack(end, lifted);
    return removed > 0 ? packedIfSmall(limits) : this;
  }

  @Override
  public ListValue remove(End from, Bytes unwanted, int most, EncodingLimits limits) {
    Deque<ListNode> lifted = new ArrayDeque<>();
    for (int left = most; left > 0 && size > 0; ) {
      ListNode node = detach(from);
      if (node.search(from, unwanted, node.count(), distance -> false)) {
        lifted.push(node);
      } else {
        List<Bytes> kept = ListNode.without(node.elements(), from, unwanted, left);
        left -= node.count() - kept.size();
        lift(from, kept, lifted);
      }
    }
    putBack(from, lifted);
    return packedIfSmall(limits);
  }

  private void push(End end, Bytes element) {
    int needed = ListNode.sizeOf(element);
    ListNode node;
    if (size > 0 && nodeAt(end).accepts(needed)) {
      node = writable(detach(end));
    } else {
      trim(end);
      node = new ListNode(++lastNumber, generation, end, needed);
    }
    node.push(end, element);
    attach(end, node);
  }

  /** Packs elements into new nodes, and stacks those as if they had been lifted off an end. */
  private void lift(End end, List<Bytes> elements, Deque<ListNode> lifted) {
    Quicklist packed = new Quicklist(generation, List.of(), lastNumber);
    elements.forEach(element -> packed.push(End.RIGHT, element));
    packed.trim(End.RIGHT);
    lastNumber = packed.lastNumber;
    while (packed.size > 0) {
      lifted.push(packed.detach(end));
    }
  }

  /** Neighbours that fit in one node become one, so nodes stay half full on average. */
  private void putBack(End end, Deque<ListNode> lifted) {
    for (ListNode node : lifted) {
      if (size > 0 && nodeAt(end).accepts(node.bytes())) {
        ListNode inner = detach(end);
        attach(end, end == End.LEFT ? joined(node, inner) : joined(inner, node));
      } else {
        attach(end, node);
      }
    }
  }

  private ListNode joined(ListNode left, ListNode right) {
    ListNode node = new ListNode(++lastNumber, generation, End.RIGHT, left.bytes() + right.bytes());
    node.append(left);
    node.append(right);
    return node;
  }

  /** Takes the spare room from a node that will no longer be at an end. */
  private void trim(End end) {
    if (size > 0 && nodeAt(end).wastesRoom()) {
      ListNode node = detach(end);
      attach(end, node.copy(node.generation));
    }
  }

  private ListValue packedIfSmall(EncodingLimits limits) {
    Room room = Room.of(limits).half();
    if (!room.holds(size, bytes)
        || nodes.stream().anyMatch(node -> node.hasElementLongerThan(room.elementBytes()))) {
      return this;
    }
    return new PackedList(
        Listpack.of(nodes.stream().flatMap(node -> node.elements().stream()).toList()));
  }

  private ListNode writable(ListNode node) {
    return node.generation == generation ? node : node.copy(generation);
  }

  private End nearerEnd(int index) {
    return index < size - index ? End.LEFT : End.RIGHT;
  }

  private ListNode nodeAt(End end) {
    return end == End.LEFT ? nodes.getFirst() : nodes.getLast();
  }

  private ListNode detach(End end) {
    ListNode node = end == End.LEFT ? nodes.removeFirst() : nodes.removeLast();
    size -= node.count();
    bytes -= node.bytes();
    return node;
  }

  private void attach(End end, ListNode node) {
    if (end == End.LEFT) {
      nodes.addFirst(node);
    } else {
      nodes.addLast(node);
    }
    size += node.count();
    bytes += node.bytes();
  }
}
