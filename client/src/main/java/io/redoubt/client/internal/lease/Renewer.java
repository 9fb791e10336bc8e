package io.redoubt.client.internal.lease;

import io.redoubt.client.error.LossReason;
import io.redoubt.proto.wire.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a granted claim's lease alive, and reports its end. It has one timer, set for the next
 * renewal or, while one is unanswered, for the end of the lease. The acquisition's monitor guards
 * it.
 */
final class Renewer {
  private final Claim claim;
  private final Lease lease;
  private @Nullable Future<?> timer;
  private @Nullable CompletableFuture<Boolean> renewal;
  private boolean automatic = true;
  private boolean stopped;

  Renewer(Claim claim, Lease lease) {
    this.claim = claim;
    this.lease = lease;
    setTimer();
  }

  long leftNanos(Moment now) {
    return lease.leftNanos(now);
  }

  /** Starts a renewal, or joins the one under way. It is retried until the lease runs out. */
  CompletableFuture<Boolean> renew() {
    if (renewal == null) {
      renewal = new CompletableFuture<>();
      send();
    }
    return renewal;
  }

  void stopRenewing() {
    automatic = false;
  }

  void stop() {
    stopped = true;
    Claim.cancel(timer);
    settle(false);
  }

  private void setTimer() {
    Moment now = Moment.now();
    Claim.cancel(timer);
    timer =
        claim.schedule(
            automatic && renewal == null ? lease.nanosUntilRenewal(now) : lease.leftNanos(now),
            this::tick);
  }

  private void tick() {
    if (survives()) {
      if (automatic) {
        var unused = renew();
      }
      setTimer();
    }
  }

  private void send() {
    if (!stopped) {
      Moment sent = Moment.now();
      claim.sendRenewal(reply -> answered(sent, reply));
    }
  }

  private void answered(Moment sent, Reply reply) {
    if (reply.equals(Reply.ONE)) {
      lease.renewed(sent, Moment.now());
    }
    if (!survives()) {
      return;
    }
    if (reply.equals(Reply.ONE)) {
      settle(true);
      setTimer();
    } else if (reply.equals(Reply.ZERO)) {
      claim.lose(LossReason.REVOKED);
    } else {
      var unused = claim.schedule(Site.RETRY_PAUSE_NANOS, this::send);
    }
  }

  /** Reports the loss if the lease has run out. */
  private boolean survives() {
    if (!stopped && lease.leftNanos(Moment.now()) == 0) {
      claim.lose(LossReason.EXPIRED);
    }
    return !stopped;
  }

  private void settle(boolean renewed) {
    if (renewal != null) {
      renewal.complete(renewed);
      renewal = null;
    }
  }
}
