package io.redoubt.client.internal.lease;

import io.redoubt.client.error.RedoubtException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call of acquire: it gathers claims until a quorum is held under one token.
 *
 * <p>The token is the highest of some quorum of the claims, and is handed out only when a quorum
 * has it or a higher one. Any two quorums share a lock, whose next grant exceeds it. So tokens rise
 * although the locks' counters are unrelated, and claims that agree already need no second round.
 */
public abstract class Acquisition {
  final Deadline wait;
  final int quorum;

  /** Those of the present attempt. */
  final List<Claim> claims = new ArrayList<>(1);

  private final Terms terms;
  private final CompletableFuture<Optional<Hold>> result = new CompletableFuture<>();
  private @Nullable Hold hold;
  private @Nullable Claim lastChanged;

  Acquisition(Terms terms, long waitNanos, int quorum) {
    this.terms = terms;
    this.wait = Deadline.after(waitNanos);
    this.quorum = quorum;
  }

  /** Takes the next step while there is no quorum: adds claims, starts over or gives up. */
  abstract void pursue();

  /**
   * The result is empty if others had the lock. It completes on an I/O thread, so whatever depends
   * on it must go through {@link #callBack}.
   */
  public final synchronized CompletableFuture<Optional<Hold>> start() {
    pursue();
    return result;
  }

  /** Leaves all queues, and gives back whatever has been granted or still will be. */
  public final synchronized void cancel() {
    result.cancel(false);
    if (hold == null) {
      endClaims();
    } else {
      var unused = hold.release();
    }
  }

  /** Runs a user's code on a worker of any client that still has some, or else right here. */
  public final synchronized void callBack(Runnable task) {
    // An I/O thread gets here only through a change, whose claim keeps its client running.
    if (lastChanged != null && lastChanged.target.site().dispatcher().callBack(task)) {
      return;
    }
    for (Claim claim : claims) {
      if (claim.target.site().dispatcher().callBack(task)) {
        return;
      }
    }
    task.run();
  }

  final void changed(Claim claim) {
    lastChanged = claim;
    if (hold != null) {
      hold.changed(claim);
    } else if (!result.isDone()) {
      Moment now = Moment.now();
      List<Claim> held = new ArrayList<>(claims);
      held.removeIf(each -> each.leftNanos(now) == 0);
      if (held.size() >= quorum) {
        agreeOnToken(held);
      } else {
        pursue();
      }
    }
  }

  final Claim addClaim(Target target, Deadline queueUntil, long delayNanos) {
    Claim claim = new Claim(this, target, terms, queueUntil);
    claims.add(claim);
    claim.start(delayNanos);
    return claim;
  }

  void endClaims() {
    claims.forEach(Claim::end);
  }

  final void startOver() {
    endClaims();
    claims.clear();
    pursue();
  }

  /** No error means that others had the lock. */
  final void giveUp(@Nullable RedoubtException error) {
    // First, while the claims still keep their clients' workers running.
    if (error == null) {
      result.complete(Optional.empty());
    } else {
      result.completeExceptionally(error);
    }
    endClaims();
  }

  private void agreeOnToken(List<Claim> held) {
    held.sort(Comparator.comparingLong(Claim::token));
    long token = held.get(quorum - 1).token();
    int confirmed = 0;
    for (Claim claim : held) {
      confirmed += claim.token() >= token && !claim.isRaising() ? 1 : 0;
    }
    if (confirmed >= quorum) {
      hold = new Hold(this, held, token, terms.renewed());
      result.complete(Optional.of(hold));
    } else {
      held.stream().filter(claim -> claim.token() < token).forEach(claim -> claim.raise(token));
    }
  }
}
