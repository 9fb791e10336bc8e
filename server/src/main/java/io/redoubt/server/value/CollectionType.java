package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Unpacker;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/** Makes the values of one collection type from their stored forms. */
public interface CollectionType {
  /** A view of what {@link PackedValue#bytes} gave, in constant time. */
  PackedValue packed(int tag, Bytes bytes);

  /** Rebuilds a value from a snapshot. The chunks are in order of number, and may be kept. */
  ChunkedValue restore(Unpacker head, Map<Long, Bytes> chunks, SipHash hasher);

  /**
   * Builds a value as commands would, from what {@link CollectionValue#forEachPart} gave. The parts
   * come from a client: throws {@link MalformedException} if they are not a collection.
   */
  CollectionValue fromParts(Iterator<Bytes> parts, Encodings encodings);

  /** The parts of the value that {@link #restore} would build, without building it. */
  void forEachPart(Unpacker head, StoredChunks chunks, Consumer<Bytes> parts);
}
