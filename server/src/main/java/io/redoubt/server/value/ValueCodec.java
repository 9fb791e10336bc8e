package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Map;

/**
 * The stored form of a value: a head, and for a {@link ChunkedValue} numbered chunks. It keeps the
 * encoding, so that a restored value behaves as the original. Tags never change their meaning.
 */
public final class ValueCodec {
  private static final int INT = 1;
  private static final int EMBSTR = 2;
  private static final int RAW = 3;
  private static final int CHUNKED_STRING = 4;

  private ValueCodec() {}

  public static void packHead(Value value, Packer out) {
    if (value instanceof FlatString flat) {
      out.octet(flat.raw() ? RAW : EMBSTR).sized(flat.bytes());
    } else if (value instanceof IntString number) {
      out.octet(INT).zigzag(number.value());
    } else {
      out.octet(CHUNKED_STRING).varint(((ChunkedString) value).length());
    }
  }

  public static Value unpack(Unpacker head, Map<Long, Bytes> chunks) {
    int tag = head.octet();
    return switch (tag) {
      case INT -> new IntString(head.zigzag());
      case EMBSTR, RAW -> new FlatString(head.sized(), tag == RAW);
      case CHUNKED_STRING -> ChunkedString.restore(head.varint(), chunks);
      default -> throw new MalformedException("unknown value tag " + tag);
    };
  }
}
