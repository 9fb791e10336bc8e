package io.redoubt.proto.origin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redoubt.proto.wire.Reply;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Sends one client's, or one node's, commands to one group: it batches them, follows the leader,
 * and retries until each has its reply or its deadline.
 *
 * <p>All state belongs to one thread, which may be shared with other origins and with I/O. Calls
 * that arrive while that thread is busy leave in one batch.
 */
public final class Origin {
  private static final long TICK_MILLIS = 10;
  private static final long MAX_SEARCH_PAUSE_NANOS = MILLISECONDS.toNanos(100);
  private static final long EXPIRY_CHECK_NANOS = MILLISECONDS.toNanos(50);

  /** After this long without an answer, the leader may have been replaced while it was frozen. */
  private static final long SILENCE_NANOS = MILLISECONDS.toNanos(200);

  /** The same while calls are only parked, when a live leader answers about twice a second. */
  private static final long LISTENING_SILENCE_NANOS = MILLISECONDS.toNanos(700);

  private static final Reply CLOSED =
      new Reply.Failure(Reply.Code.CLUSTERDOWN, "The sender closed; the command was not applied");

  private final ScheduledExecutorService thread;
  private final Queue<Call> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean drainScheduled = new AtomicBoolean();
  private final LeaderLink leader;
  private final ReadPath reads;
  private final WritePath writes;
  private boolean ticking;
  private boolean closed;
  private long busySinceNanos;
  private long lastSearchNanos;
  private long lastExpiryCheckNanos;

  /**
   * Creates an origin, which connects when the first call arrives.
   *
   * @param replicas a link to each replica of the group
   * @param thread a single thread that runs tasks in order; stop it only after {@link #close}
   */
  public Origin(int group, List<Link> replicas, ScheduledExecutorService thread) {
    Reply timedOut =
        new Reply.Failure(
            Reply.Code.CLUSTERDOWN,
            "No leader of group " + group + " answered in time; the command was not applied");
    Reply uncertain =
        new Reply.Failure(
            Reply.Code.UNCERTAIN,
            "Group " + group + " did not confirm the command; it may or may not be applied");
    this.thread = thread;
    this.leader = new LeaderLink(replicas, this::runUnlessStopped, this::leaderFound);
    this.reads = new ReadPath(leader, timedOut);
    this.writes = new WritePath(leader, thread, this::onNextTurn, this::drain, timedOut, uncertain);
  }

  void enqueue(Call call) {
    arrivals.add(call);
    if (!drainScheduled.get() && drainScheduled.compareAndSet(false, true)) {
      runUnlessStopped(this::drain);
    }
  }

  /** The place among the replicas of the leader that was found last, or -1. */
  public int lastLeader() {
    return leader.lastFound();
  }

  /** Looks for the leader now, because the caller has heard that it changed. */
  public void searchForLeader() {
    runUnlessStopped(leader::search);
  }

  /**
   * Fails every unanswered call, each in its true class, and ends the session. The future completes
   * when the group has answered, which it may never do.
   */
  public CompletableFuture<Answer> close() {
    CompletableFuture<Answer> answered = new CompletableFuture<>();
    thread.execute(
        () -> {
          closed = true;
          reads.failAll(CLOSED);
          writes.close(CLOSED, answered::complete);
        });
    return answered;
  }

  private void drain() {
    drainScheduled.set(false);
    for (Call call = arrivals.poll(); call != null; call = arrivals.poll()) {
      if (closed) {
        call.finish(CLOSED);
      } else if (call.viaLog) {
        writes.add(call);
      } else {
        reads.add(call);
      }
    }
    reads.send();
    writes.send();
    if (!ticking && !closed) {
      ticking = true;
      busySinceNanos = System.nanoTime();
      lastSearchNanos = busySinceNanos - MAX_SEARCH_PAUSE_NANOS;
      lastExpiryCheckNanos = busySinceNanos;
      tick();
    }
  }

  private void leaderFound() {
    reads.recall();
    writes.recall();
    reads.send();
    writes.send();
  }

  /** Runs only while there is work, so an idle origin costs nothing. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tick is never cancelled or awaited.
  private void tick() {
    long now = System.nanoTime();
    if (now - lastExpiryCheckNanos >= EXPIRY_CHECK_NANOS) {
      lastExpiryCheckNanos = now;
      reads.expire(now);
      writes.expire(now);
    }
    if (reads.isIdle() && writes.isIdle()) {
      ticking = false;
      return;
    }
    long silence = Math.min(now - busySinceNanos, now - leader.lastHeardNanos());
    long pause = Math.min(silence / 16, MAX_SEARCH_PAUSE_NANOS);
    long patience = reads.isIdle() && !writes.isSending() ? LISTENING_SILENCE_NANOS : SILENCE_NANOS;
    if ((!leader.isKnown() || silence > patience) && now - lastSearchNanos >= pause) {
      lastSearchNanos = now;
      leader.search();
    }
    thread.schedule(this::tick, TICK_MILLIS, MILLISECONDS);
  }

  /**
   * An event loop polls its sockets before it runs a scheduled task, but not before a queued one.
   */
  @SuppressWarnings({"FutureReturnValueIgnored", "ThreadPriorityCheck"})
  private void onNextTurn(Runnable task) {
    // The threads whose calls are awaited may need this processor.
    Thread.yield();
    thread.schedule(task, 0, NANOSECONDS);
  }

  private void runUnlessStopped(Runnable task) {
    try {
      thread.execute(task);
    } catch (RejectedExecutionException stopped) {
      // The thread stops only after close(), when links may still report their ends.
    }
  }
}
