package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;

/**
 * The payload of DUMP and RESTORE, in the terms of {@link ValueCodec}. It is not Redis's RDB.
 *
 * <pre>version | sized head | (chunk number | sized chunk)... | CRC32C of the rest (8 bytes)</pre>
 */
public final class DumpCodec {
  /** An RDB payload starts with a type, and none of those has the high bit. */
  private static final int VERSION = 0x81;

  private static final int CHECKSUM_BYTES = Long.BYTES;

  /** More than the version, the framing of a head and the checksum take. */
  private static final int FRAMING_BYTES = 32;

  /** More than a decoded chunk takes in the index, apart from its bytes. */
  private static final int CHUNK_INDEX_BYTES = 128;

  private DumpCodec() {}

  /** Takes twice the value's footprint while it runs. */
  public static Bytes pack(Value value) {
    Packer head = new Packer(FRAMING_BYTES);
    ValueCodec.packHead(value, head);
    Packer out = new Packer(Math.toIntExact(value.footprint() + FRAMING_BYTES));
    out.octet(VERSION).sized(head.toBytes());
    // A copy has never been forked, so it gives all its chunks.
    if (value.copy() instanceof ChunkedValue chunked) {
      chunked.saveChangedChunks((number, chunk) -> out.varint(number).sized(chunk));
    }
    return out.fixed64(checksum(out.toBytes())).toBytes();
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
  public static Value unpack(Bytes payload, LongConsumer reserve) {
    Unpacker in = new Unpacker(payload.slice(1, payload.length() - CHECKSUM_BYTES));
    Unpacker head = new Unpacker(in.sized());
    Map<Long, Bytes> chunks = new TreeMap<>();
    while (in.hasMore()) {
      reserve.accept(CHUNK_INDEX_BYTES);
      chunks.put(in.varint(), in.sized());
    }
    Value value = ValueCodec.unpack(head, chunks);
    if (head.hasMore() || (!chunks.isEmpty() && !(value instanceof ChunkedValue))) {
      throw new MalformedException("a payload goes on after its value");
    }
    return value;
  }

  private static long checksum(Bytes bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), bytes.offset(), bytes.length());
    return crc.getValue();
  }
}
