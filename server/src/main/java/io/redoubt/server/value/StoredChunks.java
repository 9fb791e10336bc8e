package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import java.util.function.BiConsumer;

/** The chunks of one value in a snapshot, each read from disk when it is asked for. */
public interface StoredChunks {
  Bytes get(long number);

  /** In order of number. */
  void forEach(BiConsumer<Long, Bytes> visitor);
}
