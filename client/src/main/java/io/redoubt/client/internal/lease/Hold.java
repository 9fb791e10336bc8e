package io.redoubt.client.internal.lease;

import static java.util.Objects.requireNonNullElse;

import io.redoubt.client.error.LossReason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A lock that has been handed out. It lasts while a quorum of its claims does, without a gap. Any
 * thread may call the public methods; the acquisition's monitor guards it.
 */
public final class Hold {
  private final Acquisition acquisition;
  private final List<Claim> granted;
  private final long token;
  private final boolean renewed;
  private final List<Consumer<LossReason>> listeners = new ArrayList<>(0);
  private @Nullable LossReason loss;
  private boolean released;

  Hold(Acquisition acquisition, List<Claim> granted, long token, boolean renewed) {
    this.acquisition = acquisition;
    this.granted = granted;
    this.token = token;
    this.renewed = renewed;
    if (!renewed) {
      granted.forEach(Claim::stopRenewing);
    }
  }

  public long token() {
    return token;
  }

  /** Reads the clocks. Once this is 0 it stays so. */
  public long leftNanos() {
    synchronized (acquisition) {
      return leftNanosElse(LossReason.EXPIRED);
    }
  }

  /** The listener runs on a worker or, if the lock is already lost, right here. */
  public void onLost(Consumer<LossReason> listener) {
    LossReason past;
    synchronized (acquisition) {
      if (leftNanos() > 0) {
        listeners.add(listener);
      }
      past = loss;
    }
    if (past != null) {
      listener.accept(past);
    }
  }

  /** Completes with whether a quorum was renewed. */
  public CompletableFuture<Boolean> renew() {
    synchronized (acquisition) {
      return leftNanos() == 0 ? CompletableFuture.completedFuture(false) : quorumOf(Claim::renew);
    }
  }

  /** Completes when a quorum has been given back, so that others can take the lock. */
  public CompletableFuture<Boolean> release() {
    synchronized (acquisition) {
      CompletableFuture<Boolean> free =
          leftNanos() == 0
              ? CompletableFuture.completedFuture(true)
              : quorumOf(claim -> claim.ended);
      released = true;
      listeners.clear();
      acquisition.endClaims();
      return free;
    }
  }

  /** For when the cluster has refused the token. */
  public void revoked() {
    synchronized (acquisition) {
      if (leftNanos() > 0) {
        lose(LossReason.REVOKED);
      }
    }
  }

  void changed(Claim claim) {
    // A late grant counts only if the lock has lasted without it.
    boolean held = leftNanosElse(requireNonNullElse(claim.loss(), LossReason.EXPIRED)) > 0;
    if (held && !claim.isOver() && !granted.contains(claim)) {
      granted.add(claim);
    }
    if (!held || !renewed) {
      claim.stopRenewing();
    }
  }

  private long leftNanosElse(LossReason reason) {
    if (released || loss != null) {
      return 0;
    }
    Moment now = Moment.now();
    long[] left = new long[granted.size()];
    Arrays.setAll(left, i -> granted.get(i).leftNanos(now));
    Arrays.sort(left);
    long ofQuorum = left[left.length - acquisition.quorum];
    if (ofQuorum == 0) {
      lose(reason);
    }
    return ofQuorum;
  }

  /** Releases nothing, so that the holder has the rest of the leader's lease to stop its work. */
  private void lose(LossReason reason) {
    loss = reason;
    granted.forEach(Claim::stopRenewing);
    listeners.forEach(listener -> acquisition.callBack(() -> listener.accept(reason)));
    listeners.clear();
  }

  /** Whether a quorum of the live claims' futures yields true. */
  private CompletableFuture<Boolean> quorumOf(Function<Claim, CompletableFuture<Boolean>> step) {
    List<Claim> live = granted.stream().filter(claim -> !claim.isOver()).toList();
    if (live.size() == 1) {
      return step.apply(live.get(0));
    }
    CompletableFuture<Boolean> verdict = new CompletableFuture<>();
    AtomicInteger needed = new AtomicInteger(acquisition.quorum);
    AtomicInteger spare = new AtomicInteger(live.size() - acquisition.quorum);
    for (Claim claim : live) {
      var unused =
          step.apply(claim)
              .thenAccept(
                  yes -> {
                    if (yes ? needed.decrementAndGet() == 0 : spare.decrementAndGet() < 0) {
                      verdict.complete(yes);
                    }
                  });
    }
    return verdict;
  }
}
