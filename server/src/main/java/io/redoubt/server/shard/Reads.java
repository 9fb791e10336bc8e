package io.redoubt.server.shard;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.raft.RaftGroup;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.machine.ReadBatch;
import io.redoubt.server.machine.Step;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads, which skip the log. They run on the caller's thread when the lease holds, the lock is free
 * and the command is fast; otherwise on the group's worker.
 *
 * <p>A leader's read counts only if the node still serves in the same term once it has run. As a
 * follower, the node can apply an entry before the new leader does, and must not show it first.
 */
final class Reads {

  private final RaftGroup<?> group;
  private final Replica replica;
  private final Sequencer sequencer;
  private final Executor worker;

  Reads(RaftGroup<?> group, Replica replica, Sequencer sequencer, Executor worker) {
    this.group = group;
    this.replica = replica;
    this.sequencer = sequencer;
    this.worker = worker;
  }

  /** Answers at once, or gives null. */
  @Nullable Reply tryRead(Command command, int database, Args args) {
    Machine machine = command.is(Flag.FAST) ? replica.tryLock() : null;
    if (machine == null) {
      return null;
    }
    try {
      if (!group.holdsLease()) {
        // A read asks for a round on its slower path, but a write's goes through the log.
        if (command.is(Flag.WRITE)) {
          group.seekLease();
        }
        return null;
      }
      Reply reply =
          machine
              .reader()
              .read(command, database, args, replica.clock, ThreadLocalRandom.current());
      return reply instanceof Reply.Failure ? null : reply;
    } finally {
      replica.unlock();
    }
  }

  /** {@code term} is the one in which the node served when the batch arrived. */
  void read(ReadBatch batch, long term, Consumer<Answer> onAnswer) {
    Reading reading = new Reading(batch, term, onAnswer);
    if (batch.fromReplica() || group.holdsLease()) {
      reading.start();
    } else {
      group.confirmLeadership(
          confirmed -> {
            if (confirmed) {
              reading.start();
            } else {
              onAnswer.accept(Answer.Problem.REFUSED);
            }
          });
    }
  }

  private final class Reading {
    private final ReadBatch batch;
    private final long term;
    private final Consumer<Answer> onAnswer;
    private LongSupplier clock = replica.clock;

    Reading(ReadBatch batch, long term, Consumer<Answer> onAnswer) {
      this.batch = batch;
      this.term = term;
      this.onAnswer = onAnswer;
    }

    void start() {
      ReadBatch.Progress progress = ReadBatch.Progress.NEEDS_WORKER;
      Machine machine = replica.tryLock();
      if (machine != null) {
        try {
          progress = takeTurn(machine, true);
        } finally {
          replica.unlock();
        }
      }
      proceed(progress);
    }

    private ReadBatch.Progress takeTurn(Machine machine, boolean onlyFast) {
      return machine.reader().read(batch, clock, ThreadLocalRandom.current(), onlyFast);
    }

    private void proceed(ReadBatch.Progress progress) {
      switch (progress) {
        case DONE ->
            onAnswer.accept(
                batch.fromReplica() || group.servingTerm() == term
                    ? batch.answer()
                    : Answer.Problem.REFUSED);
        case NEEDS_WORKER ->
            worker.execute(() -> proceed(replica.withMachine(machine -> takeTurn(machine, false))));
        case NEEDS_LOG -> sequencer.submit(Step.TICK, this::logCaughtUp);
      }
    }

    /** The tick's time is later than the batch's arrival, so the rest may go by the log's time. */
    private void logCaughtUp(Answer tick) {
      if (tick instanceof Answer.Problem) {
        onAnswer.accept(Answer.Problem.REFUSED);
      } else {
        clock = () -> 0;
        start();
      }
    }
  }
}
