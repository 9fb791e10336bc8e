package io.redoubt.client.internal.lease;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.primitives.Longs;
import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.LockUnavailableException;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.client.internal.stream.Dispatcher;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A Redlock. All voters are asked at once, and none queues the request: two clients that each kept
 * a minority while they queued would wait for ever. An attempt that fails is given back everywhere,
 * and the next one starts after a random pause, so that rivals fall out of step.
 */
public record MajorityOf(List<Voter> voters, String name) implements Recipe {
  private static final long PATIENCE_NANOS = SECONDS.toNanos(2);

  /** For the rest, once a majority has answered without agreeing. They may well be down. */
  private static final long SHORT_PATIENCE_NANOS = MILLISECONDS.toNanos(100);

  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(4);
  private static final long LONGEST_PAUSE_NANOS = MILLISECONDS.toNanos(128);

  public MajorityOf {
    requireNonNull(name);
    voters.forEach(voter -> voter.check(name));
  }

  @Override
  public Acquisition prepare(Terms terms, long waitNanos) {
    return new Ballots(terms, waitNanos);
  }

  @Override
  public List<Target> fences() {
    return List.of();
  }

  @Override
  public String toString() {
    return "Redlock [" + name + "]";
  }

  private final class Ballots extends Acquisition {
    private final Map<Claim, Voter> voterOf = new HashMap<>();
    private long pauseBoundNanos;
    private boolean hurried;

    Ballots(Terms terms, long waitNanos) {
      super(terms, waitNanos, voters.size() / 2 + 1);
    }

    @Override
    void pursue() {
      if (claims.isEmpty() && !askAll()) {
        giveUp(new LockUnavailableException(Dispatcher.CLOSED));
        return;
      }
      long answered = count(claim -> !claim.isAsking() && claim.error() == null);
      if (count(claim -> !claim.isOver()) >= quorum) {
        if (answered >= quorum && !hurried) {
          hurried = true;
          claims.stream()
              .filter(Claim::isAsking)
              .forEach(claim -> claim.limitPatience(SHORT_PATIENCE_NANOS));
        }
      } else if (!wait.hasPassed() && reachable().size() >= quorum && refusal() == null) {
        startOver();
      } else {
        giveUp(explain(answered));
      }
    }

    @Override
    void endClaims() {
      voterOf.forEach(
          (claim, voter) -> {
            if (claim.isAsking() || claim.error() != null) {
              voter.strand(claim);
            }
          });
      voterOf.clear();
      super.endClaims();
    }

    /** Returns false if too few clients are open. */
    private boolean askAll() {
      Map<Voter, Target> asked = reachable();
      if (asked.size() < quorum) {
        return false;
      }
      if (asked.keySet().stream().filter(voter -> !voter.isSwamped()).count() >= quorum) {
        asked.keySet().removeIf(Voter::isSwamped);
      }
      long pause =
          Math.min(ThreadLocalRandom.current().nextLong(pauseBoundNanos + 1), wait.leftNanos());
      pauseBoundNanos =
          Longs.constrainToRange(2 * pauseBoundNanos, FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
      hurried = false;
      asked.forEach(
          (voter, target) -> {
            Claim claim = addClaim(target, Deadline.after(0), pause);
            claim.limitPatience(pause + PATIENCE_NANOS);
            voterOf.put(claim, voter);
          });
      return true;
    }

    private Map<Voter, Target> reachable() {
      Map<Voter, Target> targets = new LinkedHashMap<>();
      voters.forEach(voter -> voter.target(name).ifPresent(target -> targets.put(voter, target)));
      return targets;
    }

    /** An error reply, if so many voters sent one that asking again is no use. */
    private @Nullable RedoubtException refusal() {
      List<Claim> refused =
          claims.stream()
              .filter(claim -> claim.error() instanceof CommandRefusedException)
              .toList();
      return voters.size() - refused.size() < quorum ? refused.get(0).error() : null;
    }

    private @Nullable RedoubtException explain(long answered) {
      if (refusal() != null) {
        return refusal();
      }
      boolean taken = count(claim -> claim.isOver() && claim.error() == null) > 0;
      return taken && answered + count(Claim::isAsking) >= quorum
          ? null
          : new LockUnavailableException(
              "%s needs answers from %d of its %d clusters or groups, and had %d"
                  .formatted(MajorityOf.this, quorum, voters.size(), answered));
    }

    private long count(Predicate<Claim> test) {
      return claims.stream().filter(test).count();
    }
  }
}
