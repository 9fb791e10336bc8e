package io.redoubt.client.internal.lease;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A cluster, or a part of one, that has a say in a Redlock. Any thread may call this class. */
public final class Voter {
  /** Requests pile up for a cluster that is down, until each has had the client's timeout. */
  private static final int MAX_UNANSWERED = 1024;

  private final Supplier<Optional<Site>> site;
  private final String prefix;
  private final AtomicInteger unanswered = new AtomicInteger();

  /**
   * Creates a voter.
   *
   * @param site empty until the cluster has been reached
   * @param prefix goes before the name of each lock
   */
  public Voter(Supplier<Optional<Site>> site, String prefix) {
    this.site = site;
    this.prefix = prefix;
  }

  /** Views of one lock are reentrant across Redlocks that have equal voters. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Voter that && site.equals(that.site) && prefix.equals(that.prefix);
  }

  @Override
  public int hashCode() {
    return Objects.hash(site, prefix);
  }

  /** Throws if the name is too long. */
  void check(String lock) {
    var unused = Target.nameOf(prefix + lock);
  }

  /** Empty if the cluster has not been reached, or its client is closed. */
  Optional<Target> target(String lock) {
    return site.get().filter(it -> !it.isClosed()).map(it -> Target.of(it, prefix + lock));
  }

  boolean isSwamped() {
    return unanswered.get() >= MAX_UNANSWERED;
  }

  /** Counts a request that nobody waits for any more, until it is answered. */
  void strand(Claim claim) {
    unanswered.incrementAndGet();
    var unused = claim.ended.thenRun(unanswered::decrementAndGet);
  }
}
