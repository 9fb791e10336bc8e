package io.redoubt.server.value.list;

import com.google.common.collect.Lists;
import io.redoubt.proto.wire.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * A run of a quicklist's elements in one array, with spare room on either side.
 *
 * <p>An element has its length before and after it, so the run reads in both directions. A length
 * is one byte; from 255 on it is that byte on the outside and four more on the inside.
 *
 * <p>A node beyond {@link #MAX_BYTES} holds one element, whose bytes never change.
 */
final class ListNode {
  static final int MAX_BYTES = 8 << 10;

  private static final int LONG_LENGTH = 0xff;
  private static final int TOLERATED_SPARE_BYTES = 64;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  /** Names the node in snapshots. */
  final long number;

  /** Only the quicklist of this generation may change the node. */
  final int generation;

  private byte[] array;
  private int start;
  private int stop;
  private int count;

  /** An empty node that takes {@code room} bytes at one end before it has to grow. */
  ListNode(long number, int generation, End end, int room) {
    this.number = number;
    this.generation = generation;
    array = new byte[room];
    start = end == End.LEFT ? room : 0;
    stop = start;
  }

  /** A node over what {@link #run} gave. No quicklist may change it in place. */
  ListNode(long number, Bytes run) {
    this.number = number;
    generation = -1;
    array = run.array();
    start = run.offset();
    stop = start + run.length();
    for (int at = start; at < stop; at = after(at)) {
      count++;
    }
  }

  /** The bytes that an element takes in a node. */
  static int sizeOf(Bytes element) {
    return framed(element.length());
  }

  /** The elements but for up to {@code most} unwanted ones, the nearest to an end. */
  static List<Bytes> without(List<Bytes> elements, End from, Bytes unwanted, int most) {
    List<Bytes> kept = new ArrayList<>(elements.size());
    int left = most;
    for (Bytes element : from == End.LEFT ? elements : Lists.reverse(elements)) {
      if (left > 0 && element.equals(unwanted)) {
        left--;
      } else {
        kept.add(element);
      }
    }
    return from == End.LEFT ? kept : Lists.reverse(kept);
  }

  int count() {
    return count;
  }

  int bytes() {
    return stop - start;
  }

  boolean accepts(int bytes) {
    return bytes() + bytes <= MAX_BYTES;
  }

  boolean wastesRoom() {
    return array.length - bytes() > TOLERATED_SPARE_BYTES;
  }

  /** A view of all elements with their lengths, good until the node changes. */
  Bytes run() {
    return Bytes.wrap(array, start, bytes());
  }

  /** A copy with no spare room. */
  ListNode copy(int newGeneration) {
    ListNode copy = new ListNode(number, newGeneration, End.RIGHT, bytes());
    copy.append(this);
    return copy;
  }

  /** Adds all of another node's elements on the right, where there must be room. */
  void append(ListNode other) {
    other.run().copyTo(array, stop);
    stop += other.bytes();
    count += other.count;
  }

  /** Views of the elements, good until the node changes. */
  List<Bytes> elements() {
    List<Bytes> elements = new ArrayList<>(count + 1);
    for (int at = start; at < stop; at = after(at)) {
      elements.add(elementAt(at));
    }
    return elements;
  }

  boolean hasElementLongerThan(int limit) {
    int at = start;
    while (at < stop && lengthAt(at) <= limit) {
      at = after(at);
    }
    return at < stop;
  }

  /** Gives elements that may be kept. */
  void forRange(int from, int wanted, Consumer<Bytes> visitor) {
    int at = offsetOf(from);
    for (int left = wanted; left > 0; left--) {
      visitor.accept(bytes() > MAX_BYTES ? elementAt(at) : elementAt(at).copy());
      at = after(at);
    }
  }

  /** As {@link ListValue#search}. Returns false if {@code found} did. */
  boolean search(End from, Bytes wanted, int reach, IntPredicate found) {
    int at = from == End.LEFT ? start : stop;
    for (int distance = 0; distance < Math.min(count, reach); distance++) {
      int next = from == End.LEFT ? after(at) : before(at);
      if (elementAt(Math.min(at, next)).equals(wanted) && !found.test(distance)) {
        return false;
      }
      at = next;
    }
    return true;
  }

  void push(End end, Bytes element) {
    int size = sizeOf(element);
    if (size > (end == End.LEFT ? start : array.length - stop)) {
      resize(end, size);
    }
    if (end == End.LEFT) {
      start -= size;
      write(start, element);
    } else {
      write(stop, element);
      stop += size;
    }
    count++;
  }

  /** Removes some of the elements, but not all. */
  void drop(End end, int dropped) {
    if (end == End.LEFT) {
      start = offsetOf(dropped);
    } else {
      stop = offsetOf(count - dropped);
    }
    count -= dropped;
    if (array.length > 3 * bytes()) {
      resize(end, 0);
    }
  }

  /**
   * Makes room at one end, and half as much again as is used. The other end keeps some of its own.
   */
  private void resize(End end, int needed) {
    int used = bytes();
    int spare = Math.min((used + needed) / 2, MAX_BYTES - used - needed);
    int kept = Math.min(spare / 2, end == End.LEFT ? array.length - stop : start);
    byte[] resized = new byte[used + needed + spare];
    int newStart = end == End.LEFT ? resized.length - kept - used : kept;
    System.arraycopy(array, start, resized, newStart, used);
    array = resized;
    start = newStart;
    stop = newStart + used;
  }

  private void write(int at, Bytes element) {
    int length = element.length();
    int last = at + framed(length) - 1;
    array[at] = (byte) Math.min(length, LONG_LENGTH);
    array[last] = array[at];
    if (length >= LONG_LENGTH) {
      INT.set(array, at + 1, length);
      INT.set(array, last - Integer.BYTES, length);
    }
    element.copyTo(array, at + lengthBytes(length));
  }

  private int offsetOf(int index) {
    boolean forward = index <= count / 2;
    int at = forward ? start : stop;
    for (int left = forward ? index : count - index; left > 0; left--) {
      at = forward ? after(at) : before(at);
    }
    return at;
  }

  private Bytes elementAt(int at) {
    int length = lengthAt(at);
    return Bytes.wrap(array, at + lengthBytes(length), length);
  }

  private int lengthAt(int at) {
    int length = array[at] & 0xff;
    return length < LONG_LENGTH ? length : (int) INT.get(array, at + 1);
  }

  private int after(int at) {
    return at + framed(lengthAt(at));
  }

  private int before(int at) {
    int length = array[at - 1] & 0xff;
    return at
        - framed(length < LONG_LENGTH ? length : (int) INT.get(array, at - 1 - Integer.BYTES));
  }

  private static int framed(int length) {
    return length + 2 * lengthBytes(length);
  }

  private static int lengthBytes(int length) {
    return length < LONG_LENGTH ? 1 : 1 + Integer.BYTES;
  }
}
