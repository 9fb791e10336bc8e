package io.redoubt.server.value.list;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.StoredChunks;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * A quicklist's nodes as snapshot chunks. Node n keeps its elements in chunk 2n, and the number of
 * the node on its right in chunk 2n + 1. So a node keeps its number wherever others are put, and is
 * not written again when only its neighbour changes.
 */
final class NodeChunks {
  /** Follows the last node. No node has this number. */
  static final long NONE = 0;

  private NodeChunks() {}

  /** The numbers of the nodes from left to right, then {@link #NONE}. */
  static long[] orderOf(Collection<ListNode> nodes) {
    return LongStream.concat(nodes.stream().mapToLong(node -> node.number), LongStream.of(NONE))
        .toArray();
  }

  /** Saves what differs from nodes that were in {@code savedOrder} before this generation began. */
  static void save(
      Collection<ListNode> nodes, int generation, long[] savedOrder, ChunkedValue.ChunkSink sink) {
    Map<Long, Long> savedLinks = linksOf(savedOrder);
    Map<Long, Long> links = linksOf(orderOf(nodes));
    for (long number : savedOrder) {
      if (number != NONE && !links.containsKey(number)) {
        sink.remove(2 * number);
        sink.remove(2 * number + 1);
      }
    }
    for (ListNode node : nodes) {
      Long savedNext = savedLinks.get(node.number);
      Long next = requireNonNull(links.get(node.number));
      if (savedNext == null || node.generation == generation) {
        sink.put(2 * node.number, node.run());
      }
      if (!next.equals(savedNext)) {
        sink.put(2 * node.number + 1, new Packer(Long.BYTES).varint(next).toBytes());
      }
    }
  }

  /** The nodes from left to right. */
  static List<ListNode> load(long first, Map<Long, Bytes> chunks) {
    List<ListNode> nodes = new ArrayList<>();
    for (long number = first; number != NONE; ) {
      Bytes run = chunks.get(2 * number);
      Bytes link = chunks.get(2 * number + 1);
      if (run == null || link == null || nodes.size() > chunks.size()) {
        throw new MalformedException("a list's chain of nodes is broken");
      }
      nodes.add(new ListNode(number, run));
      number = new Unpacker(link).varint();
    }
    return nodes;
  }

  /** The same, with one node in memory at a time. */
  static void forEach(long first, StoredChunks chunks, Consumer<ListNode> visitor) {
    for (long number = first; number != NONE; ) {
      visitor.accept(new ListNode(number, chunks.get(2 * number)));
      number = new Unpacker(chunks.get(2 * number + 1)).varint();
    }
  }

  private static Map<Long, Long> linksOf(long[] order) {
    Map<Long, Long> links = new HashMap<>();
    for (int i = 1; i < order.length; i++) {
      links.put(order[i - 1], order[i]);
    }
    return links;
  }
}
