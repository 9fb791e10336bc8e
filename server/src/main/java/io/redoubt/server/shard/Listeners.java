package io.redoubt.server.shard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Reply;
import io.redoubt.raft.RaftGroup;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.machine.Step;
import io.redoubt.server.wait.Presence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The origins that listen for letters at this leader. It pushes each letter once it is applied, and
 * logs which origins are there, so that a waiter whose origin has gone is given nothing.
 *
 * <p>The group's lock guards this class. Answers go out after it is released, since they can lead
 * straight to the next request.
 */
final class Listeners {
  /** A request with no letter is answered after this long, and a live origin then asks again. */
  private static final long HEARTBEAT_NANOS = MILLISECONDS.toNanos(400);

  private static final long ABSENCE_NANOS = MILLISECONDS.toNanos(1500);

  private final RaftGroup<?> group;
  private final Replica replica;
  private final Sequencer sequencer;
  private final Executor worker;
  private final Map<Long, Listener> listeners = new HashMap<>();
  private List<Runnable> afterUnlock = new ArrayList<>();
  private long term;

  private static final class Listener {
    /** When it last asked or was answered, so that a pause of this node is not held against it. */
    long seenNanos = System.nanoTime();

    Presence presence = Presence.EXPECTED;
    long heard;
    @Nullable Consumer<Answer> onAnswer;

    /** The way by which it last asked. */
    @Nullable Object line;

    boolean logging;
  }

  Listeners(RaftGroup<?> group, Replica replica, Sequencer sequencer, Executor worker) {
    this.group = group;
    this.replica = replica;
    this.sequencer = sequencer;
    this.worker = worker;
  }

  /** {@code line} names the connection that the request came by. */
  void listen(Request.Listen request, Object line, Consumer<Answer> onAnswer) {
    Function<Machine, List<Runnable>> step =
        inTerm(machine -> register(machine, request, line, onAnswer));
    Machine machine = replica.tryLock();
    if (machine == null) {
      worker.execute(() -> replica.withMachine(step).forEach(Runnable::run));
      return;
    }
    List<Runnable> due;
    try {
      due = step.apply(machine);
    } finally {
      replica.unlock();
    }
    due.forEach(Runnable::run);
  }

  /** The connection has closed. */
  void hangUp(long session, Object line) {
    onWorker(
        machine -> {
          if (term == 0 || machine.waiters().presenceOf(session) == null) {
            return;
          }
          Listener listener = listenerOf(session);
          if (listener.line == null || line.equals(listener.line)) {
            answer(listener, Answer.Problem.REFUSED);
            listener.presence = Presence.AWAY;
            logPresence(machine, session, listener);
          }
        });
  }

  /** An entry has posted letters to these sessions. */
  void posted(Set<Long> sessions) {
    locked(machine -> sessions.forEach(session -> deliver(machine, session)));
  }

  /** Call it several times a second. */
  void keepTime() {
    locked(
        machine -> {
          if (term == 0) {
            return;
          }
          machine.waiters().sessions().forEach(this::listenerOf);
          long now = System.nanoTime();
          listeners.forEach(
              (session, listener) -> {
                if (now - listener.seenNanos > HEARTBEAT_NANOS) {
                  answer(listener, new Answer.Replies(List.of()));
                }
                if (now - listener.seenNanos > ABSENCE_NANOS) {
                  listener.presence = Presence.AWAY;
                }
                logPresence(machine, session, listener);
              });
          listeners
              .entrySet()
              .removeIf(
                  entry ->
                      entry.getValue().onAnswer == null
                          && machine.waiters().presenceOf(entry.getKey()) == null);
        });
  }

  private void register(
      Machine machine, Request.Listen request, Object line, Consumer<Answer> onAnswer) {
    if (term == 0) {
      afterUnlock.add(() -> onAnswer.accept(Answer.Problem.REFUSED));
      return;
    }
    Listener listener = listenerOf(request.session());
    answer(listener, Answer.Problem.REFUSED);
    listener.seenNanos = System.nanoTime();
    listener.presence = Presence.PRESENT;
    listener.heard = request.heard();
    listener.onAnswer = onAnswer;
    listener.line = line;
    deliver(machine, request.session());
    logPresence(machine, request.session(), listener);
  }

  private Listener listenerOf(long session) {
    return listeners.computeIfAbsent(session, id -> new Listener());
  }

  private void deliver(Machine machine, long session) {
    Listener listener = listeners.get(session);
    Consumer<Answer> onAnswer = listener == null ? null : listener.onAnswer;
    if (listener == null || onAnswer == null) {
      return;
    }
    List<Reply> letters = machine.lettersTo(session, listener.heard);
    if (letters == null) {
      // A deposed leader knows nothing of sessions that its successor opened.
      listeners.remove(session);
      afterUnlock.add(
          () ->
              group.confirmLeadership(
                  leads ->
                      onAnswer.accept(leads ? Answer.Problem.NO_SESSION : Answer.Problem.REFUSED)));
    } else if (!letters.isEmpty()) {
      answer(listener, new Answer.Replies(letters));
    }
  }

  private void answer(Listener listener, Answer answer) {
    Consumer<Answer> onAnswer = listener.onAnswer;
    if (onAnswer != null) {
      listener.onAnswer = null;
      listener.seenNanos = System.nanoTime();
      afterUnlock.add(() -> onAnswer.accept(answer));
    }
  }

  private void logPresence(Machine machine, long session, Listener listener) {
    Presence logged = machine.waiters().presenceOf(session);
    // This term's first entry will call the roll.
    boolean isCurrent = logged == listener.presence && machine.term() == term;
    if (logged == null || isCurrent || listener.presence == Presence.EXPECTED || listener.logging) {
      return;
    }
    listener.logging = true;
    Step step = new Step.Attend(session, listener.presence == Presence.PRESENT);
    afterUnlock.add(
        () ->
            sequencer.submit(
                step,
                answer ->
                    onWorker(
                        later -> {
                          listener.logging = false;
                          if (!(answer instanceof Answer.Problem)
                              && listener.equals(listeners.get(session))) {
                            logPresence(later, session, listener);
                          }
                        })));
  }

  private void onWorker(Consumer<Machine> step) {
    worker.execute(() -> locked(step));
  }

  private void locked(Consumer<Machine> step) {
    replica.withMachine(inTerm(step)).forEach(Runnable::run);
  }

  /** Only a leader lets letters out, so the listeners of an earlier term are sent away first. */
  private Function<Machine, List<Runnable>> inTerm(Consumer<Machine> step) {
    return machine -> {
      long servingTerm = group.servingTerm();
      if (servingTerm != term) {
        term = servingTerm;
        listeners.values().forEach(listener -> answer(listener, Answer.Problem.REFUSED));
        listeners.clear();
      }
      step.accept(machine);
      List<Runnable> due = afterUnlock;
      afterUnlock = new ArrayList<>(0);
      return due;
    };
  }
}
