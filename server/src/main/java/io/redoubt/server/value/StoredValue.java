package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Unpacker;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A value in a snapshot, which is read a chunk at a time and never built whole.
 *
 * @param head what {@link ValueCodec#packHead} gave
 */
public record StoredValue(Bytes head, StoredChunks chunks) {
  public int tag() {
    return head.at(0);
  }

  /** Gives a string's bytes in rising runs, each with its offset. Gaps are zero bytes. */
  public void forEachRun(BiConsumer<Long, Bytes> runs) {
    if (tag() == ValueCodec.INT) {
      runs.accept(0L, Bytes.decimal(fields().zigzag()));
    } else if (tag() == ValueCodec.CHUNKED_STRING) {
      AtomicLong end = new AtomicLong();
      chunks.forEach(
          (number, chunk) -> {
            if (!chunk.isEmpty()) {
              runs.accept(number * ChunkedString.CHUNK_BYTES, chunk);
              end.set(number * ChunkedString.CHUNK_BYTES + chunk.length());
            }
          });
      long length = fields().varint();
      if (end.get() < length) {
        runs.accept(length - 1, Bytes.wrap(new byte[1]));
      }
    } else {
      runs.accept(0L, fields().sized());
    }
  }

  /** Gives a collection's content as {@link CollectionValue#forEachPart} does. */
  public void forEachPart(Consumer<Bytes> parts) {
    CollectionType type = ValueCodec.typeOf(tag());
    if (tag() % ValueCodec.TAGS_PER_TYPE == 0) {
      type.forEachPart(fields(), chunks, parts);
    } else {
      type.packed(tag(), fields().sized()).forEachPart(parts);
    }
  }

  private Unpacker fields() {
    return new Unpacker(head.slice(1, head.length()));
  }
}
