package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.function.Consumer;

/**
 * A list, hash, set or sorted set. Each encoding is also a {@link PackedValue} or a {@link
 * ChunkedValue}. A method that changes one returns the value to keep, which may have another
 * encoding; call it only on a new value, or on one from {@code Database.edit}.
 */
public interface CollectionValue extends Value {
  /** The number of elements. The keyspace never holds an empty collection. */
  int size();

  /** Gives the content, whatever the encoding, as {@link CollectionType#fromParts} takes it. */
  void forEachPart(Consumer<Bytes> parts);
}
