package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.value.ChunkedValue;
import io.redoubt.server.value.IntString;
import io.redoubt.server.value.Value;
import io.redoubt.server.value.ValueCodec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * What the key table holds for one key. Apart from its {@link Accesses} stamps, an item never
 * changes. It is a {@code byte[]} with the key, the deadline and a small value, or a {@link Boxed}.
 * It has no wrapper class, which would cost 16 bytes a key.
 *
 * <pre>
 * tag and flags | stamps | key length (1, or 4 if LONG_KEY) | key | deadline (8, if EXPIRES) | value
 * </pre>
 */
final class Items {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int TAG_MASK = 31;
  private static final int EXPIRES = 32;
  private static final int LONG_KEY = 64;
  private static final int KEY_LENGTH_OFFSET = 1 + Accesses.BYTES;

  /** An array's header, and the item's place in a page that is not quite full. */
  private static final int OVERHEAD_BYTES = 16 + 10;

  private static final int BOX_BYTES = 48;

  /**
   * A value that changes in place.
   *
   * @param head the packed form with no value
   * @param valueId names the value's chunks in snapshots; it survives a rename
   * @param epoch the value may be changed only while this is the keyspace's epoch
   * @param footprint the value's, when it was stored
   */
  @SuppressWarnings("ArrayRecordComponent") // Items are never compared.
  record Boxed(byte[] head, ChunkedValue value, long valueId, long epoch, long footprint) {}

  private Items() {}

  static byte[] packed(Bytes key, long deadline, Value value) {
    if (value instanceof IntString number) {
      byte[] item = allocate(ValueCodec.INT, key, deadline, Long.BYTES);
      LONGS.set(item, item.length - Long.BYTES, number.value());
      return item;
    }
    Bytes flat = ValueCodec.flatBytes(value);
    byte[] item = allocate(value.tag(), key, deadline, flat.length());
    flat.copyTo(item, item.length - flat.length());
    return item;
  }

  static Boxed boxed(Bytes key, long deadline, ChunkedValue value, long valueId, long epoch) {
    return new Boxed(allocate(0, key, deadline, 0), value, valueId, epoch, value.footprint());
  }

  private static byte[] allocate(int tag, Bytes key, long deadline, int valueBytes) {
    boolean expires = deadline != Database.NO_DEADLINE;
    boolean longKey = key.length() > Byte.MAX_VALUE;
    int keyStart = KEY_LENGTH_OFFSET + (longKey ? Integer.BYTES : 1);
    byte[] item = new byte[keyStart + key.length() + (expires ? Long.BYTES : 0) + valueBytes];
    item[0] = (byte) (tag | (expires ? EXPIRES : 0) | (longKey ? LONG_KEY : 0));
    if (longKey) {
      INTS.set(item, KEY_LENGTH_OFFSET, key.length());
    } else {
      item[KEY_LENGTH_OFFSET] = (byte) key.length();
    }
    key.copyTo(item, keyStart);
    if (expires) {
      LONGS.set(item, keyStart + key.length(), deadline);
    }
    return item;
  }

  static Bytes key(Object item) {
    byte[] head = head(item);
    return Bytes.wrap(head, keyStart(head), keyLength(head));
  }

  static long deadline(Object item) {
    byte[] head = head(item);
    return (head[0] & EXPIRES) == 0
        ? Database.NO_DEADLINE
        : (long) LONGS.get(head, keyStart(head) + keyLength(head));
  }

  static Value value(Object item) {
    if (item instanceof Boxed boxed) {
      return boxed.value();
    }
    byte[] packed = (byte[]) item;
    int start =
        keyStart(packed) + keyLength(packed) + ((packed[0] & EXPIRES) == 0 ? 0 : Long.BYTES);
    int tag = packed[0] & TAG_MASK;
    if (tag == ValueCodec.INT) {
      return new IntString((long) LONGS.get(packed, start));
    }
    return ValueCodec.flatValue(tag, Bytes.wrap(packed, start, packed.length - start));
  }

  static long footprint(Object item) {
    long head = OVERHEAD_BYTES + ((head(item).length + 7L) & -8L);
    return item instanceof Boxed boxed ? head + BOX_BYTES + boxed.footprint() : head;
  }

  static byte[] head(Object item) {
    return item instanceof byte[] packed ? packed : ((Boxed) item).head();
  }

  private static int keyStart(byte[] head) {
    return KEY_LENGTH_OFFSET + ((head[0] & LONG_KEY) == 0 ? 1 : Integer.BYTES);
  }

  private static int keyLength(byte[] head) {
    return (head[0] & LONG_KEY) == 0
        ? head[KEY_LENGTH_OFFSET]
        : (int) INTS.get(head, KEY_LENGTH_OFFSET);
  }
}
