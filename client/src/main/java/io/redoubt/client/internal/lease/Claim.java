package io.redoubt.client.internal.lease;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.LockUnavailableException;
import io.redoubt.client.error.LossReason;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.client.internal.stream.Dispatcher;
import io.redoubt.client.internal.stream.Line;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One owner's claim to one lock in one cluster, from the first request to the release.
 *
 * <p>Its calls share a line, so they take effect in order, and none follows a request that may be
 * parked. It tells its acquisition of each change, but never from within a call that the
 * acquisition made. The acquisition's monitor guards it.
 */
final class Claim {
  private static final long UNKNOWN = 0;
  private static final int MAX_STALE_GRANTS = 5;

  private enum State {
    ASKING,
    HELD,
    /** It runs nothing, and leaves the hold to its lease, so that the holder hears first. */
    LOST,
    ENDING,
    ENDED
  }

  final Target target;
  private final Acquisition acquisition;
  private final Site site;
  private final Line line;
  private final Bytes owner;
  private final long leaseMillis;
  private final Deadline wait;

  /** Completes when nothing is left to give back, or trying has been given up. */
  final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  private State state = State.ASKING;
  private @Nullable Call request;
  private @Nullable Renewer renewer;
  private @Nullable Future<?> patience;
  private @Nullable Future<?> pause;
  private boolean mayHold;
  private long token = UNKNOWN;
  private int unconfirmedRaises;
  private int staleGrants;
  private @Nullable RedoubtException error;
  private @Nullable LossReason loss;

  Claim(Acquisition acquisition, Target target, Terms terms, Deadline wait) {
    this.acquisition = acquisition;
    this.target = target;
    this.site = target.site();
    this.line = target.newLine();
    this.owner = terms.owner(site.newOwnerId());
    this.leaseMillis = terms.leaseMillis();
    this.wait = wait;
  }

  void start(long delayNanos) {
    if (!site.enter(this)) {
      error = new LockUnavailableException(Dispatcher.CLOSED);
      finish();
    } else if (delayNanos == 0) {
      ask();
    } else {
      pause = schedule(delayNanos, State.ASKING, this::ask);
    }
  }

  boolean isAsking() {
    return state == State.ASKING;
  }

  /** With neither an {@link #error} nor a {@link #loss}, somebody else had the lock. */
  boolean isOver() {
    return state != State.ASKING && state != State.HELD;
  }

  @Nullable RedoubtException error() {
    return error;
  }

  @Nullable LossReason loss() {
    return loss;
  }

  /** 0 unless the lock is held. */
  long leftNanos(Moment now) {
    return renewer == null ? 0 : renewer.leftNanos(now);
  }

  /** The cluster may not have it yet: see {@link #isRaising}. */
  long token() {
    return token;
  }

  boolean isRaising() {
    return unconfirmedRaises > 0;
  }

  void raise(long higher) {
    unconfirmedRaises++;
    send(target.raise(token, higher), this::raised);
    token = higher;
  }

  /** Completes with whether the lease was renewed. */
  CompletableFuture<Boolean> renew() {
    return renewer == null ? CompletableFuture.completedFuture(false) : renewer.renew();
  }

  void stopRenewing() {
    if (renewer != null) {
      renewer.stopRenewing();
    }
  }

  /** Fails the claim if it is still asking by then. Replaces an earlier limit. */
  void limitPatience(long nanos) {
    cancel(patience);
    if (isAsking()) {
      patience =
          schedule(
              nanos,
              State.ASKING,
              () -> fail(new LockUnavailableException("A cluster did not answer in time")));
    }
  }

  /** Leaves the queue, or gives the lock back. */
  void end() {
    if (state == State.LOST && !site.enter(this)) {
      finish();
    } else if (state != State.ENDING && state != State.ENDED) {
      stop(State.ENDING);
      if (request == null) {
        giveBack();
      } else {
        request.stopWaiting();
      }
    }
  }

  /** Any thread. */
  void clientClosing() {
    synchronized (acquisition) {
      if (!isOver()) {
        loss = LossReason.CLIENT_CLOSED;
        fail(new LockUnavailableException(Dispatcher.CLOSED));
      }
    }
  }

  /** Any thread. */
  void clientClosed() {
    synchronized (acquisition) {
      finish();
    }
  }

  private void ask() {
    Moment sent = Moment.now();
    token = UNKNOWN;
    request =
        send(target.acquire(owner, leaseMillis, wait.leftMillis()), reply -> answered(sent, reply));
  }

  private void answered(Moment sent, Reply reply) {
    request = null;
    long queuedMillis = 0;
    if (reply instanceof Reply.Aggregate grant) {
      token = ((Reply.Int) grant.items().get(0)).value();
      queuedMillis = ((Reply.Int) grant.items().get(1)).value();
      mayHold = true;
    } else if (reply instanceof Reply.Failure failure) {
      mayHold |= failure.code() == Reply.Code.UNCERTAIN;
    }
    if (state == State.ENDING) {
      giveBack();
    } else if (token != UNKNOWN) {
      granted(sent, queuedMillis);
    } else if (reply instanceof Reply.Failure && !wait.hasPassed()) {
      // The owner is the same, so if the last request was granted, this one only renews.
      pause = schedule(Site.RETRY_PAUSE_NANOS, State.ASKING, this::ask);
    } else {
      fail(errorIn(reply));
    }
  }

  private void granted(Moment sent, long queuedMillis) {
    Moment now = Moment.now();
    Lease lease = new Lease(leaseMillis, sent, queuedMillis, now);
    if (lease.isFresh(now)) {
      state = State.HELD;
      renewer = new Renewer(this, lease);
      acquisition.changed(this);
    } else if (++staleGrants < MAX_STALE_GRANTS) {
      // Asking again renews the hold, or queues anew if it has already passed on.
      ask();
    } else {
      fail(
          new LockUnavailableException(
              "Replies took too long for a lease of " + leaseMillis + " ms"));
    }
  }

  private void raised(Reply reply) {
    if (state != State.HELD) {
      return;
    }
    if (reply.equals(Reply.ONE)) {
      unconfirmedRaises--;
      acquisition.changed(this);
    } else if (reply instanceof Reply.Refusal) {
      fail(errorIn(reply));
    } else {
      lose(reply instanceof Reply.Failure ? LossReason.EXPIRED : LossReason.REVOKED);
    }
  }

  void sendRenewal(Consumer<Reply> onReply) {
    send(target.renew(token, leaseMillis), onReply);
  }

  void lose(LossReason reason) {
    loss = reason;
    stop(State.LOST);
    // Before leaving, or a client that closes now could stop before the holder is told.
    acquisition.changed(this);
    if (state == State.LOST) {
      site.leave(this);
    }
  }

  private void fail(@Nullable RedoubtException cause) {
    error = cause;
    stop(State.LOST);
    acquisition.changed(this);
    end();
  }

  private void giveBack() {
    if (mayHold) {
      release(Deadline.after(MILLISECONDS.toNanos(leaseMillis)));
    } else {
      finish();
    }
  }

  /** Tries until the lease would have done the job. */
  private void release(Deadline pointless) {
    send(
        token == UNKNOWN || isRaising() ? target.abandon(owner) : target.release(token),
        reply -> {
          if (reply instanceof Reply.Failure && !pointless.hasPassed()) {
            pause = schedule(Site.RETRY_PAUSE_NANOS, State.ENDING, () -> release(pointless));
          } else {
            finish();
          }
        });
  }

  private void finish() {
    stop(State.ENDED);
    site.leave(this);
    ended.complete(true);
  }

  private void stop(State next) {
    state = next;
    cancel(patience);
    cancel(pause);
    if (renewer != null) {
      renewer.stop();
      renewer = null;
    }
  }

  private Call send(Args args, Consumer<Reply> onReply) {
    return line.send(args, reply -> guarded(() -> onReply.accept(reply)));
  }

  Future<?> schedule(long delayNanos, Runnable task) {
    return site.schedule(delayNanos, () -> guarded(task));
  }

  private Future<?> schedule(long delayNanos, State onlyIn, Runnable task) {
    return schedule(
        delayNanos,
        () -> {
          if (state == onlyIn) {
            task.run();
          }
        });
  }

  private void guarded(Runnable task) {
    synchronized (acquisition) {
      if (state != State.ENDED) {
        task.run();
      }
    }
  }

  private static @Nullable RedoubtException errorIn(Reply reply) {
    if (reply instanceof Reply.Refusal refusal) {
      return new CommandRefusedException(Results.readable(refusal.text()));
    }
    return reply instanceof Reply.Failure failure
        ? new LockUnavailableException(failure.detail())
        : null;
  }

  static void cancel(@Nullable Future<?> timer) {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
