package io.redoubt.server.shard;

import io.redoubt.proto.origin.Answer;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.Threads;
import io.redoubt.server.machine.Step;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Puts an entry through the log when a lease runs out, or a postponed waiter is due. Any entry sees
 * to those, so this matters only in a quiet group. The group's worker only.
 */
final class LeaseAlarm {
  private final RaftGroup<?> group;
  private final Replica replica;
  private final Sequencer sequencer;
  private final ScheduledExecutorService worker;
  private boolean ringing;

  LeaseAlarm(
      RaftGroup<?> group, Replica replica, Sequencer sequencer, ScheduledExecutorService worker) {
    this.group = group;
    this.replica = replica;
    this.sequencer = sequencer;
    this.worker = worker;
  }

  /** Call it once in each of the {@link Housekeeper}'s intervals. */
  void check() {
    long term = group.servingTerm();
    Replica.Figures figures = replica.figures();
    if (ringing || term == 0 || figures.nextAlarm() == Long.MAX_VALUE) {
      return;
    }
    // Leases run only from a leader's first entry.
    long left = figures.term() == term ? figures.nextAlarm() - Sequencer.monotonicMillis() : 0;
    if (left <= 0) {
      ringing = true;
      sequencer.submit(Step.TICK, answer -> rest(answer instanceof Answer.Problem ? 10 : 0));
    } else if (left < Housekeeper.INTERVAL_MILLIS) {
      ringing = true;
      rest(left);
    }
  }

  private void rest(long millis) {
    Threads.after(
        millis,
        worker,
        () -> {
          ringing = false;
          check();
        });
  }
}
