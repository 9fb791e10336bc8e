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

  /** Whether all captures so far were saved. */
  private CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);

  SaveQueue(SnapshotStore store) {
    this.store = store;
  }

  /** The job must be run, since all later ones wait for it. */
  StateMachine.SnapshotJob add(Machine.Capture capture) {
    CompletableFuture<Boolean> before = last;
    CompletableFuture<Boolean> saved = new CompletableFuture<>();
    last = saved;
    return directory -> {
      try {
        if (!before.join()) {
          throw new IOException("an earlier snapshot, which this one builds on, failed");
        }
        store.save(capture, directory);
        saved.complete(true);
      } finally {
        saved.complete(false);
      }
    };
  }

  /** Waits for the captures of a machine that is about to be replaced. */
  void reset() {
    last.join();
    last = CompletableFuture.completedFuture(true);
  }
}
