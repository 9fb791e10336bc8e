package io.redoubt.server.value;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;

/**
 * A large value that changes in place, and reaches snapshots a chunk at a time. It is compared by
 * identity, and owns its bytes: it keeps no view of a command's arguments.
 *
 * <p>Before the first change after a snapshot began, the keyspace swaps the value for its {@link
 * #fork}. What {@link #packHead} and {@link #saveChangedChunks} read in the original then never
 * changes again, so the snapshot thread may call them with no lock.
 */
public interface ChunkedValue extends Value {
  /** Receives chunks by number, which is never negative. */
  interface ChunkSink {
    void put(long number, Bytes chunk);

    /** Drops a chunk that an earlier snapshot may hold. Removals come before puts. */
    void remove(long number);
  }

  /** An equal value that shares these chunks, and copies each before it first changes it. */
  ChunkedValue fork();

  /** The few bytes that a restore needs besides the chunks. */
  void packHead(Packer out);

  /** Gives the chunks that changed since this value was forked, or all if it never was. */
  void saveChangedChunks(ChunkSink sink);
}
