package io.redoubt.client;

import static java.util.Objects.requireNonNull;

import io.redoubt.client.internal.lease.AllOf;
import io.redoubt.client.internal.lease.Site;
import io.redoubt.client.internal.lease.Target;
import io.redoubt.client.internal.lease.Terms;
import io.redoubt.client.internal.lease.Watch;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Chooses one leader among candidates, in the order in which they stood. To lead is to hold the
 * lock of the election's name, so a leader resigns by closing it, and hears of its fall through
 * {@link HeldLock#onLost}.
 */
public final class Election {
  private final Target target;
  private final Locks locks;
  private final String name;

  /**
   * Who leads.
   *
   * @param term the leader's fencing token
   */
  public record Leader(String candidate, long term) {}

  /** Closing it ends the calls to its observer, apart from one that has already begun. */
  public interface Observation extends AutoCloseable {
    @Override
    void close();
  }

  Election(Site site, Locks locks, String name) {
    this.target = Target.of(site, name);
    this.locks = locks;
    this.name = name;
  }

  /** Waits until the candidate leads. Its name, such as its address, is what others see. */
  public HeldLock campaign(String candidate) {
    return candidate(candidate).acquire();
  }

  /** For a campaign with another lease, a time limit or a future. */
  public DistributedLock candidate(String candidate) {
    return new DistributedLock(new AllOf(List.of(target)), Terms.DEFAULT.withLabel(candidate));
  }

  /** Empty if nobody leads. */
  public Optional<Leader> leader() {
    return locks.info(name).map(Election::leaderIn);
  }

  /**
   * Tells the observer who leads now, and then of each change, through failovers. Calls come one at
   * a time on a worker thread. Terms that begin and end during a call are skipped.
   */
  public Observation observe(Consumer<Optional<Leader>> observer) {
    requireNonNull(observer);
    Watch watch =
        new Watch(
            target,
            state -> LockInfo.decodeIfHeld(state).map(LockInfo::fencingToken).orElse(0L),
            state -> observer.accept(LockInfo.decodeIfHeld(state).map(Election::leaderIn)));
    return watch::close;
  }

  private static Leader leaderIn(LockInfo lock) {
    return new Leader(Terms.labelOf(lock.owner()), lock.fencingToken());
  }
}
