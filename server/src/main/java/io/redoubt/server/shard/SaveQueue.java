package io.redoubt.server.shard;

import io.redoubt.raft.StateMachine;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.snapshot.SnapshotStore;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/**
 * Makes captures reach the store in the order taken, whichever threads write them: each holds only
 * what changed since the one before. Only the apply thread calls this class.
 */
final class SaveQueue {
  private final SnapshotStore store;

  /** Whether the store has all captures so far, whatever became of their directories. */
  private CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);

  SaveQueue(SnapshotStore store) {
    this.store = store;
  }

  /** The job must be run, since all later ones wait for it. */
  StateMachine.SnapshotJob add(Machine.Capture capture) {
    CompletableFuture<Boolean> before = last;
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    last = finished;
    return directory -> {
      boolean stored = false;
      try {
        if (!before.join()) {
          throw new IOException("an earlier snapshot or backup, which this one builds on, failed");
        }
        store.add(capture);
        stored = true;
        store.checkpoint(directory);
      } finally {
        finished.complete(stored);
      }
    };
  }

  /** Waits for the captures of a machine that is about to be replaced. */
  void reset() {
    last.join();
    last = CompletableFuture.completedFuture(true);
  }
}
