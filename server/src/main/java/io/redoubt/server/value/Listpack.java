package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A short sequence of strings in one run of bytes, which never changes: their number, then each
 * one's length and bytes. The packed encodings of all collections are built on it.
 */
public record Listpack(Bytes bytes) {
  public static final Listpack EMPTY = new Listpack(Bytes.wrap(new byte[1]));

  public static Listpack of(List<Bytes> elements) {
    return EMPTY.cursor().splice(0, elements.toArray(Bytes[]::new));
  }

  public int size() {
    return (int) new Unpacker(bytes).varint();
  }

  /** A cursor at the first element. */
  public Cursor cursor() {
    return new Cursor(this);
  }

  public void forEach(Consumer<Bytes> visitor) {
    for (Cursor cursor = cursor(); cursor.hasElement(); cursor.skip(1)) {
      visitor.accept(cursor.element());
    }
  }

  /** Copies no element, and allocates nothing as it moves. It only moves forward. */
  public static final class Cursor {
    private final byte[] array;
    private final int size;
    private final int first;
    private final int end;
    private int index;

    /** Where the element's length begins. */
    private int position;

    private int start;
    private int length;

    private Cursor(Listpack pack) {
      array = pack.bytes.array();
      end = pack.bytes.offset() + pack.bytes.length();
      readLengthAt(pack.bytes.offset());
      size = length;
      first = start;
      moveTo(first);
    }

    public int index() {
      return index;
    }

    /** False once the cursor is past the last element. */
    public boolean hasElement() {
      return index < size;
    }

    /** A view of the element. */
    public Bytes element() {
      return Bytes.wrap(array, start, length);
    }

    public boolean is(Bytes wanted) {
      return length == wanted.length()
          && Arrays.equals(
              array,
              start,
              start + length,
              wanted.array(),
              wanted.offset(),
              wanted.offset() + length);
    }

    /** Moves on, at most to just past the last element. */
    public Cursor skip(int count) {
      for (int left = count; left > 0 && hasElement(); left--) {
        index++;
        moveTo(start + length);
      }
      return this;
    }

    /**
     * Moves on {@code stride} elements at a time, until it is at {@code wanted} or past the end.
     */
    public Cursor seek(Bytes wanted, int stride) {
      while (hasElement() && !is(wanted)) {
        skip(stride);
      }
      return this;
    }

    /**
     * A new pack, in which {@code inserted} replaces up to {@code removed} elements from here on.
     * The cursor moves past those removed.
     */
    public Listpack splice(int removed, Bytes... inserted) {
      int cut = position;
      int kept = index;
      skip(removed);
      int bytes = (cut - first) + (end - position) + Packer.MAX_INT_BYTES;
      for (Bytes element : inserted) {
        bytes += Packer.MAX_INT_BYTES + element.length();
      }
      Packer out = new Packer(bytes).varint((long) kept + inserted.length + size - index);
      out.raw(Bytes.wrap(array, first, cut - first));
      for (Bytes element : inserted) {
        out.sized(element);
      }
      return new Listpack(out.raw(Bytes.wrap(array, position, end - position)).toBytes());
    }

    private void moveTo(int next) {
      position = next;
      if (hasElement()) {
        readLengthAt(next);
      }
    }

    private void readLengthAt(int at) {
      start = at;
      length = 0;
      byte octet;
      int shift = 0;
      do {
        octet = array[start++];
        length |= (octet & 0x7f) << shift;
        shift += 7;
      } while (octet < 0);
    }
  }
}
