package io.redoubt.server.value.list;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.CollectionValue;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Listpack;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** A sequence of strings. Callers keep indexes and counts within its size. */
public sealed interface ListValue extends CollectionValue permits PackedList, Quicklist {
  static ListValue empty() {
    return new PackedList(Listpack.EMPTY);
  }

  @Override
  default String type() {
    return "list";
  }

  @Override
  default void forEachPart(Consumer<Bytes> parts) {
    forRange(0, size(), parts);
  }

  /** Gives {@code count} elements from an index on, left to right. They may be kept. */
  void forRange(int from, int count, Consumer<Bytes> visitor);

  /**
   * Looks at up to {@code reach} elements from one end, and gives the distance from that end of
   * each that equals {@code wanted}, until {@code found} returns false.
   */
  void search(End from, Bytes wanted, int reach, IntPredicate found);

  /** Adds the elements in turn, so the last becomes the end. */
  ListValue push(End end, List<Bytes> elements, EncodingLimits limits);

  /** Removes {@code count} elements from an end. */
  ListValue drop(End end, int count, EncodingLimits limits);

  /** Puts an element at an index, in place of {@code removed} others, which is 0 or 1. */
  ListValue splice(int index, int removed, Bytes element, EncodingLimits limits);

  /**
   * Removes up to {@code most} elements that equal {@code unwanted}, the nearest to an end first.
   */
  ListValue remove(End from, Bytes unwanted, int most, EncodingLimits limits);
}
