package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;

/**
 * A large value that changes in place, and reaches snapshots a chunk at a time.
 *
 * <p>Before the first change after a snapshot began, the keyspace swaps the value for its {@link
 * #fork}. The original then never changes again, so the snapshot thread may read it with no lock.
 */
public sealed interface ChunkedValue extends Value permits ChunkedString {
  /** Receives chunks by number. */
  interface ChunkSink {
    void put(long number, Bytes chunk);
  }

  /** An equal value that shares these chunks, and copies each before it first changes it. */
  ChunkedValue fork();

  /** Gives the chunks that changed since this value was forked, or all if it never was. */
  void saveChangedChunks(ChunkSink sink);
}
