package io.redoubt.server.value.list;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.EncodingLimits;
import io.redoubt.server.value.Listpack;
import io.redoubt.server.value.ListpackValue;
import io.redoubt.server.value.ValueCodec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** A short list of short elements. */
record PackedList(Listpack pack) implements ListValue, ListpackValue {
  @Override
  public int tag() {
    return ValueCodec.PACKED_LIST;
  }

  @Override
  public int size() {
    return pack.size();
  }

  /** Copies, as a view would keep this version of the whole list alive. */
  @Override
  public void forRange(int from, int count, Consumer<Bytes> visitor) {
    Listpack.Cursor cursor = pack.cursor().skip(from);
    for (int left = count; left > 0; left--) {
      visitor.accept(cursor.element().copy());
      cursor.skip(1);
    }
  }

  @Override
  public void search(End from, Bytes wanted, int reach, IntPredicate found) {
    int last = size() - 1;
    BitSet distances = new BitSet();
    for (Listpack.Cursor at = pack.cursor(); at.seek(wanted, 1).hasElement(); at.skip(1)) {
      distances.set(from == End.LEFT ? at.index() : last - at.index());
    }
    int distance = distances.nextSetBit(0);
    while (distance >= 0 && distance < reach && found.test(distance)) {
      distance = distances.nextSetBit(distance + 1);
    }
  }

  @Override
  public ListValue push(End end, List<Bytes> elements, EncodingLimits limits) {
    if (!hasRoomFor(elements, 0, limits)) {
      return unpacked().push(end, elements, limits);
    }
    return end == End.LEFT ? spliced(0, 0, Lists.reverse(elements)) : spliced(size(), 0, elements);
  }

  @Override
  public ListValue drop(End end, int count, EncodingLimits limits) {
    return count == 0 ? this : spliced(end == End.LEFT ? 0 : size() - count, count, List.of());
  }

  @Override
  public ListValue splice(int index, int removed, Bytes element, EncodingLimits limits) {
    return hasRoomFor(List.of(element), removed, limits)
        ? spliced(index, removed, List.of(element))
        : unpacked().splice(index, removed, element, limits);
  }

  @Override
  public ListValue remove(End from, Bytes unwanted, int most, EncodingLimits limits) {
    return new PackedList(Listpack.of(ListNode.without(elements(), from, unwanted, most)));
  }

  private boolean hasRoomFor(List<Bytes> added, int removed, EncodingLimits limits) {
    Room room = Room.of(limits);
    long count = (long) size() + added.size() - removed;
    long size = bytes().length() + count;
    for (Bytes element : added) {
      if (element.length() > room.elementBytes()) {
        return false;
      }
      size += 1L + element.length();
    }
    return room.holds(count, size);
  }

  private PackedList spliced(int index, int removed, List<Bytes> inserted) {
    return new PackedList(
        pack.cursor().skip(index).splice(removed, inserted.toArray(Bytes[]::new)));
  }

  private Quicklist unpacked() {
    return Quicklist.of(elements());
  }

  private List<Bytes> elements() {
    List<Bytes> elements = new ArrayList<>(size());
    pack.forEach(elements::add);
    return elements;
  }
}
