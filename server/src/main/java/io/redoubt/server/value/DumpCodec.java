package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;

/**
 * The payload of DUMP and RESTORE. It is not Redis's RDB. A string is in the terms of {@link
 * ValueCodec}; a collection is its parts, and is built anew, so a forged one breaks no invariant.
 *
 * <pre>
 * version | sized head | (chunk number | sized chunk)... | CRC32C of the rest (8 bytes)
 * version | sized tag  | sized part...                   | CRC32C of the rest (8 bytes)
 * </pre>
 */
public final class DumpCodec {
  /** An RDB payload starts with a type, and none of those has the high bit. */
  private static final int VERSION = 0x81;

  private static final int CHECKSUM_BYTES = Long.BYTES;

  /** More than the version, the framing of a head and the checksum take. */
  private static final int FRAMING_BYTES = 32;

  /** More than a decoded chunk takes in the index, apart from its bytes. */
  private static final int CHUNK_INDEX_BYTES = 128;

  /** More than a part takes in any collection, apart from twice its bytes. */
  private static final int PART_BYTES = 24;

  private DumpCodec() {}

  /** Takes twice the value's footprint while it runs. */
  public static Bytes pack(Value value) {
    Packer out = new Packer(Math.toIntExact(value.footprint() + FRAMING_BYTES)).octet(VERSION);
    if (value instanceof CollectionValue collection) {
      out.varint(1).octet(value.tag());
      collection.forEachPart(out::sized);
    } else {
      Packer head = new Packer(FRAMING_BYTES);
      ValueCodec.packHead(value, head);
      out.sized(head.toBytes());
      if (value instanceof ChunkedString chunked) {
        chunked.forEachChunk((number, chunk) -> out.varint(number).sized(chunk));
      }
    }
    // A copy, as a sparse string fills little of the buffer, and a reply is charged by its length.
    return Bytes.wrap(out.fixed64(checksum(out.toBytes())).toArray());
  }

  /** Whether the version and the checksum are right. Anyone can forge both. */
  public static boolean isIntact(Bytes payload) {
    int end = payload.length() - CHECKSUM_BYTES;
    return end > 0
        && payload.at(0) == (byte) VERSION
        && new Unpacker(payload.slice(end, payload.length())).fixed64()
            == checksum(payload.slice(0, end));
  }

  /**
   * Reads an intact payload, or throws {@link MalformedException}.
   *
   * @param reserve is told of working space before it is taken, and may throw
   */
  public static Value unpack(Bytes payload, Encodings encodings, LongConsumer reserve) {
    Unpacker in = new Unpacker(payload.slice(1, payload.length() - CHECKSUM_BYTES));
    Bytes head = in.sized();
    int tag = new Unpacker(head).octet();
    if (tag >= ValueCodec.QUICKLIST) {
      CollectionValue collection = ValueCodec.typeOf(tag).fromParts(parts(in, reserve), encodings);
      if (collection.size() == 0) {
        throw new MalformedException("a payload holds an empty collection");
      }
      return collection;
    }
    Map<Long, Bytes> chunks = new TreeMap<>();
    while (in.hasMore()) {
      reserve.accept(CHUNK_INDEX_BYTES);
      chunks.put(in.varint(), in.sized());
    }
    Unpacker fields = new Unpacker(head);
    Value value = ValueCodec.unpack(fields, chunks, encodings.hasher());
    if (fields.hasMore() || (!chunks.isEmpty() && !(value instanceof ChunkedValue))) {
      throw new MalformedException("a payload goes on after its value");
    }
    return value;
  }

  /** Past the end, {@code next} throws {@link MalformedException}. */
  private static Iterator<Bytes> parts(Unpacker in, LongConsumer reserve) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return in.hasMore();
      }

      @Override
      public Bytes next() {
        Bytes part = in.sized();
        reserve.accept(PART_BYTES + 2L * part.length());
        return part;
      }
    };
  }

  private static long checksum(Bytes bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), bytes.offset(), bytes.length());
    return crc.getValue();
  }
}
