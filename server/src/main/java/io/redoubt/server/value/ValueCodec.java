package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.value.hash.HashType;
import io.redoubt.server.value.list.ListType;
import io.redoubt.server.value.set.SetType;
import io.redoubt.server.value.zset.SortedSetType;
import java.util.List;
import java.util.Map;

/**
 * The stored form of a value: a tag, a head, and for a {@link ChunkedValue} numbered chunks. It
 * keeps the encoding, so that a restored value behaves as the original. Tags never change their
 * meaning.
 */
public final class ValueCodec {
  public static final int INT = 1;
  public static final int EMBSTR = 2;
  public static final int RAW = 3;
  public static final int CHUNKED_STRING = 4;

  // Each collection type has four tags: the first for its chunked encoding, the rest for packed
  // ones.
  public static final int QUICKLIST = 8;
  public static final int PACKED_LIST = 9;
  public static final int TABLE_HASH = 12;
  public static final int PACKED_HASH = 13;
  public static final int TABLE_SET = 16;
  public static final int PACKED_SET = 17;
  public static final int INT_SET = 18;
  public static final int SKIPLIST = 20;
  public static final int PACKED_SORTED_SET = 21;

  static final int TAGS_PER_TYPE = 4;
  private static final List<CollectionType> TYPES =
      List.of(new ListType(), new HashType(), new SetType(), new SortedSetType());

  private ValueCodec() {}

  public static CollectionType typeOf(int tag) {
    if (tag < QUICKLIST || tag >= QUICKLIST + TAGS_PER_TYPE * TYPES.size()) {
      throw new MalformedException("unknown value tag " + tag);
    }
    return TYPES.get((tag - QUICKLIST) / TAGS_PER_TYPE);
  }

  /** The bytes of a value that is neither an integer nor chunked. */
  public static Bytes flatBytes(Value value) {
    return value instanceof FlatString flat ? flat.bytes() : ((PackedValue) value).bytes();
  }

  /** The reverse of {@link #flatBytes}. */
  public static Value flatValue(int tag, Bytes bytes) {
    return tag == EMBSTR || tag == RAW
        ? new FlatString(bytes, tag == RAW)
        : typeOf(tag).packed(tag, bytes);
  }

  public static void packHead(Value value, Packer out) {
    out.octet(value.tag());
    if (value instanceof IntString number) {
      out.zigzag(number.value());
    } else if (value instanceof ChunkedValue chunked) {
      chunked.packHead(out);
    } else {
      out.sized(flatBytes(value));
    }
  }

  /** Only strings are checked well enough to come from anywhere but a snapshot. */
  public static Value unpack(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher) {
    int tag = head.octet();
    if (tag == INT) {
      return new IntString(head.zigzag());
    }
    if (tag == CHUNKED_STRING) {
      return ChunkedString.restore(head.varint(), chunks);
    }
    return tag % TAGS_PER_TYPE == 0
        ? typeOf(tag).restore(head, chunks, hasher)
        : flatValue(tag, head.sized());
  }
}
