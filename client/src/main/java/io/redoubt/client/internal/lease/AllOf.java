package io.redoubt.client.internal.lease;

import io.redoubt.client.error.LockUnavailableException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lock, or several that are taken one after another. Everybody takes them in the same order, so
 * nobody waits in a circle.
 */
public record AllOf(List<Target> targets) implements Recipe {
  @Override
  public Acquisition prepare(Terms terms, long waitNanos) {
    return new Acquisition(terms, waitNanos, targets.size()) {
      @Override
      void pursue() {
        if (claims.size() < quorum
            && claims.stream().noneMatch(Claim::isAsking)
            && over() == null) {
          addClaim(targets.get(claims.size()), wait, 0);
        }
        Claim over = over();
        if (over == null) {
          return;
        }
        if (over.error() != null || over.loss() == null) {
          giveUp(over.error());
        } else if (wait.hasPassed()) {
          giveUp(new LockUnavailableException("One lock was lost before all were held"));
        } else {
          startOver();
        }
      }

      private @Nullable Claim over() {
        for (Claim claim : claims) {
          if (claim.isOver()) {
            return claim;
          }
        }
        return null;
      }
    };
  }

  @Override
  public List<Target> fences() {
    return targets;
  }

  @Override
  public String toString() {
    return (targets.size() == 1 ? "Lock " : "Locks ") + targets.stream().map(Target::name).toList();
  }
}
