package io.redoubt.client.internal.stream;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.proto.wire.Reply;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * One client's pops that wait for an element. Each has a {@link Line} of its own, so it holds up no
 * other command. Any thread may call this class.
 */
public final class BlockingPops {
  /** A pop whose group has not answered by then has an unknown outcome. */
  private static final Duration GOODBYE = Duration.ofSeconds(2);

  private final Dispatcher dispatcher;
  private final int database;
  private final CountDownLatch noneLeft = new CountDownLatch(1);

  // Guarded by this.
  private final Set<PendingPop<?>> unanswered = new HashSet<>();
  private boolean closed;

  BlockingPops(Dispatcher dispatcher, int database) {
    this.dispatcher = dispatcher;
    this.database = database;
  }

  /** As {@link Dispatcher#send}, for a command with a slot. It never waits for room. */
  public <R extends @Nullable Object> Pending<R> send(Command<R> command, boolean blocking) {
    PendingPop<R> pop = new PendingPop<>(command, blocking ? Thread.currentThread() : null);
    if (!start(command, pop)) {
      pop.deliver(new Reply.Failure(Reply.Code.CLUSTERDOWN, Dispatcher.CLOSED));
      if (!blocking) {
        pop.settle();
      }
    }
    return pop;
  }

  private synchronized boolean start(Command<?> command, PendingPop<?> pop) {
    if (!closed) {
      unanswered.add(pop);
      Line line = dispatcher.newLine(command.slot());
      pop.sentAs(line.send(database, command.args(), reply -> answered(pop, reply)));
    }
    return !closed;
  }

  private synchronized void answered(PendingPop<?> pop, Reply reply) {
    pop.deliver(reply);
    if (pop.waiter == null) {
      var unused = dispatcher.callBack(pop::settle);
    }
    unanswered.remove(pop);
    noteIfNoneLeft();
  }

  /** Ends all waits while the sessions are open, so that elements on their way still arrive. */
  void stopAll() {
    synchronized (this) {
      closed = true;
      unanswered.forEach(pop -> pop.stop(Dispatcher.CLOSED));
      noteIfNoneLeft();
    }
    var unused = Uninterruptibles.awaitUninterruptibly(noneLeft, GOODBYE);
  }

  /** Returns when every reply is in other hands than the I/O thread's. Close the origins first. */
  void awaitAnswers() {
    Uninterruptibles.awaitUninterruptibly(noneLeft);
  }

  private void noteIfNoneLeft() {
    if (closed && unanswered.isEmpty()) {
      noneLeft.countDown();
    }
  }
}
