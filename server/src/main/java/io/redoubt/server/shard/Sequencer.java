package io.redoubt.server.shard;

import io.redoubt.proto.origin.Answer;
import io.redoubt.raft.Proposal;
import io.redoubt.raft.RaftGroup;
import io.redoubt.server.machine.LogEntry;
import io.redoubt.server.machine.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * Packs all the steps that wait into one log entry. Few entries are in flight at once, so entries
 * grow with load, and no timer has to fill them. Steps enter the log in the order submitted.
 */
final class Sequencer {
  private static final int WINDOW = 2;
  private static final int ENTRY_BYTES = 1 << 20;

  /** Beyond this, steps are refused, and their origins hold them and try again. */
  private static final int MAX_WAITING_BYTES = 16 << 20;

  private final RaftGroup<List<Answer>> group;
  private final LogClock clock;
  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private long waitingBytes;
  private int inFlight;

  private record Waiting(Step step, Consumer<Answer> onAnswer) {}

  Sequencer(RaftGroup<List<Answer>> group, LogClock clock) {
    this.group = group;
    this.clock = clock;
  }

  /** {@code onAnswer} must not block; it usually runs on the group's apply thread. */
  synchronized void submit(Step step, Consumer<Answer> onAnswer) {
    if (waitingBytes > MAX_WAITING_BYTES) {
      onAnswer.accept(Answer.Problem.REFUSED);
      return;
    }
    waiting.add(new Waiting(step, onAnswer));
    waitingBytes += LogEntry.sizeOf(step);
    propose();
  }

  private void propose() {
    while (inFlight < WINDOW && !waiting.isEmpty()) {
      List<Waiting> taken = new ArrayList<>();
      List<Step> steps = new ArrayList<>();
      long before = waitingBytes;
      while (!waiting.isEmpty() && before - waitingBytes < ENTRY_BYTES) {
        Waiting next = waiting.removeFirst();
        waitingBytes -= LogEntry.sizeOf(next.step());
        taken.add(next);
        steps.add(next.step());
      }
      long term = group.servingTerm();
      if (term == 0) {
        // Two leaders could stamp this term, each with its own monotonic clock.
        taken.forEach(step -> step.onAnswer().accept(Answer.Problem.REFUSED));
        continue;
      }
      inFlight++;
      long seed = ThreadLocalRandom.current().nextLong();
      LogEntry entry = new LogEntry(clock.getAsLong(), term, monotonicMillis(), seed, steps);
      group.propose(entry.pack(), new InFlight(taken));
    }
  }

  static long monotonicMillis() {
    return Math.floorDiv(System.nanoTime(), 1_000_000);
  }

  private synchronized void entryEnded() {
    inFlight--;
    propose();
  }

  private final class InFlight implements Proposal<List<Answer>> {
    private final List<Waiting> steps;

    InFlight(List<Waiting> steps) {
      this.steps = steps;
    }

    @Override
    public void applied(List<Answer> answers) {
      for (int i = 0; i < steps.size(); i++) {
        steps.get(i).onAnswer().accept(answers.get(i));
      }
      entryEnded();
    }

    @Override
    public void refused() {
      applied(Collections.nCopies(steps.size(), Answer.Problem.REFUSED));
    }

    @Override
    public void lost() {
      applied(Collections.nCopies(steps.size(), Answer.Problem.LOST));
    }
  }
}
