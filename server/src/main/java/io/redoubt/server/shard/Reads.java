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
import org.jspecify.annotations.Nullable;

/**
 * A leader's reads, which skip the log. They run on the caller's thread when the lease holds, the
 * lock is free and the command is fast; otherwise on the group's worker.
 */
final class Reads {
  /** As a local time, this makes a read go by the log's time. */
  private static final long LOG_TIME = 0;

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
    Machine machine = command.is(Flag.FAST) && group.holdsLease() ? replica.tryLock() : null;
    if (machine == null) {
      return null;
    }
    try {
      Reply reply =
          machine.read(command, database, args, replica.clock.now(), ThreadLocalRandom.current());
      return reply instanceof Reply.Failure ? null : reply;
    } finally {
      replica.unlock();
    }
  }

  void read(ReadBatch batch, Consumer<Answer> onAnswer) {
    if (group.holdsLease()) {
      run(batch, replica.clock.now(), onAnswer);
      return;
    }
    group.confirmLeadership(
        confirmed -> {
          if (confirmed) {
            run(batch, replica.clock.now(), onAnswer);
          } else {
            onAnswer.accept(Answer.Problem.REFUSED);
          }
        });
  }

  private void run(ReadBatch batch, long now, Consumer<Answer> onAnswer) {
    ReadBatch.Progress progress = ReadBatch.Progress.NEEDS_WORKER;
    Machine machine = replica.tryLock();
    if (machine != null) {
      try {
        progress = machine.read(batch, now, ThreadLocalRandom.current(), true);
      } finally {
        replica.unlock();
      }
    }
    proceed(progress, batch, now, onAnswer);
  }

  private void proceed(
      ReadBatch.Progress progress, ReadBatch batch, long now, Consumer<Answer> onAnswer) {
    switch (progress) {
      case DONE -> onAnswer.accept(batch.answer());
      case NEEDS_WORKER ->
          worker.execute(
              () -> {
                ReadBatch.Progress next =
                    replica.withMachine(
                        machine -> machine.read(batch, now, ThreadLocalRandom.current(), false));
                proceed(next, batch, now, onAnswer);
              });
      // The tick's time is later than the read's arrival, so the read may then go by the log.
      case NEEDS_LOG ->
          sequencer.submit(
              Step.TICK,
              answer -> {
                if (answer instanceof Answer.Problem) {
                  onAnswer.accept(Answer.Problem.REFUSED);
                } else {
                  proceed(ReadBatch.Progress.NEEDS_WORKER, batch, LOG_TIME, onAnswer);
                }
              });
    }
  }
}
