package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Packer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * A long or much-edited string, in chunks of 16 KiB. Growing it never copies more than one chunk,
 * whose room doubles. A chunk may be short or absent; what it lacks reads as zero bytes.
 */
public final class ChunkedString implements StringValue, ChunkedValue {
  static final int CHUNK_BYTES = 16 << 10;
  private static final int MAX_BYTES = 1 << 30;
  private static final int OBJECT_BYTES = 128;
  private static final int CHUNK_OVERHEAD_BYTES = 24;
  private static final byte[] ZEROS = new byte[0];

  /** Chunks changed since the fork. Only these belong to this value alone. */
  private final BitSet changed = new BitSet();

  private byte[][] chunks;
  private int length;

  ChunkedString() {
    this(new byte[0][], 0);
  }

  private ChunkedString(byte[][] chunks, int length) {
    this.chunks = chunks;
    this.length = length;
  }

  /** The input may be forged: RESTORE takes it from a client. */
  static ChunkedString restore(long length, Map<Long, Bytes> saved) {
    if (length < 0 || length > MAX_BYTES) {
      throw new MalformedException("a string is longer than " + MAX_BYTES + " bytes");
    }
    ChunkedString string = new ChunkedString().write((int) length, Bytes.EMPTY);
    saved.forEach(
        (number, chunk) -> {
          if (number < 0
              || number > length / CHUNK_BYTES
              || chunk.length() > Math.min(CHUNK_BYTES, length - number * CHUNK_BYTES)) {
            throw new MalformedException("a chunk lies outside its string");
          }
          string.write((int) (number * CHUNK_BYTES), chunk);
        });
    return string;
  }

  @Override
  public String encoding() {
    return "raw";
  }

  /** Absent chunks are charged too: a read of the string has to produce them. */
  @Override
  public long footprint() {
    int rest = length % CHUNK_BYTES;
    return OBJECT_BYTES
        + (long) (length / CHUNK_BYTES) * (CHUNK_BYTES + CHUNK_OVERHEAD_BYTES)
        + roomFor(rest);
  }

  @Override
  public ChunkedString copy() {
    ChunkedString copy = fork();
    for (int number = 0; number < chunks.length; number++) {
      if (chunks[number].length > 0) {
        copy.writableChunk(number, chunks[number].length);
      }
    }
    return copy;
  }

  @Override
  public ChunkedString fork() {
    return new ChunkedString(chunks.clone(), length);
  }

  @Override
  public int tag() {
    return ValueCodec.CHUNKED_STRING;
  }

  @Override
  public void packHead(Packer out) {
    out.varint(length);
  }

  @Override
  public void saveChangedChunks(ChunkSink sink) {
    changed.stream().forEach(number -> sink.put(number, usedPartOf(number)));
  }

  /** Gives the chunks that are present. */
  void forEachChunk(BiConsumer<Integer, Bytes> visitor) {
    for (int number = 0; number < chunks.length; number++) {
      if (chunks[number].length > 0) {
        visitor.accept(number, usedPartOf(number));
      }
    }
  }

  private Bytes usedPartOf(int number) {
    return Bytes.wrap(
        chunks[number], 0, Math.min(chunks[number].length, length - number * CHUNK_BYTES));
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public Bytes slice(int from, int to) {
    Objects.checkFromToIndex(from, to, length);
    byte[] out = new byte[to - from];
    for (int at = from; at < to; at += CHUNK_BYTES - at % CHUNK_BYTES) {
      byte[] chunk = chunks[at / CHUNK_BYTES];
      int present = Math.min(chunk.length - at % CHUNK_BYTES, to - at);
      if (present > 0) {
        System.arraycopy(chunk, at % CHUNK_BYTES, out, at - from, present);
      }
    }
    return Bytes.wrap(out);
  }

  @Override
  public ChunkedString write(int offset, Bytes data) {
    int end = offset + data.length();
    growTo(end);
    for (int at = offset; at < end; ) {
      int within = at % CHUNK_BYTES;
      int count = Math.min(CHUNK_BYTES - within, end - at);
      byte[] chunk = writableChunk(at / CHUNK_BYTES, within + count);
      System.arraycopy(data.array(), data.offset() + at - offset, chunk, within, count);
      at += count;
    }
    return this;
  }

  private void growTo(int end) {
    length = Math.max(length, end);
    int needed = (length + CHUNK_BYTES - 1) / CHUNK_BYTES;
    int had = chunks.length;
    if (needed > had) {
      chunks = Arrays.copyOf(chunks, Math.max(needed, had + had / 4));
      Arrays.fill(chunks, had, chunks.length, ZEROS);
    }
  }

  private byte[] writableChunk(int number, int bytesNeeded) {
    byte[] chunk = chunks[number];
    if (!changed.get(number) || chunk.length < bytesNeeded) {
      chunks[number] = Arrays.copyOf(chunk, Math.max(chunk.length, roomFor(bytesNeeded)));
      changed.set(number);
    }
    return chunks[number];
  }

  private static int roomFor(int bytes) {
    return bytes <= 1 ? bytes : Integer.highestOneBit(bytes - 1) << 1;
  }
}
