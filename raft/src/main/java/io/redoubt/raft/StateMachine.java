package io.redoubt.raft;

import java.io.IOException;
import java.nio.file.Path;

/**
 * What a group replicates. One thread calls these methods. If one throws, the replica stops.
 *
 * @param <R> what an entry gives to the leader that proposed it
 */
public interface StateMachine<R> {
  /** Applies a committed entry, which must not be changed. */
  R apply(long index, byte[] entry);

  /** Memory that the next snapshot will free. It counts toward that snapshot as log bytes do. */
  default long bytesHeldForSnapshot() {
    return 0;
  }

  /** Fixes a view of the state as it is now. Entries wait for this call, but not for the job. */
  SnapshotJob captureSnapshot();

  /** Replaces all state by a snapshot, whose files must be left as they are. */
  void restore(Path directory) throws IOException;

  /** Writes a snapshot on a background thread. One runs at a time. */
  interface SnapshotJob {
    /** Puts plain files in the empty directory. The caller syncs them. */
    void writeTo(Path directory) throws IOException;
  }
}
