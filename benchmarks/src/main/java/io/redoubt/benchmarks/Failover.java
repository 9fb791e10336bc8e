package io.redoubt.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.redoubt.it.harness.Child;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the longest gap between one client's acknowledged writes while the leader fails. */
final class Failover implements Load {
  private static final Duration LEAD_IN = Duration.ofMillis(500);
  private static final Duration LONGEST_STALL = Duration.ofSeconds(30);

  enum Fault {
    KILL,
    FREEZE
  }

  private final Deployment.WithLeader system;
  private final Fault fault;

  Failover(Deployment.WithLeader system, Fault fault) {
    this.system = system;
    this.fault = fault;
  }

  @Override
  public Sample run(Duration duration) {
    try (Deployment.Scene scene = system.prepareFailure()) {
      Child leader = scene.leader();
      write(scene, LEAD_IN);
      // At a random moment early in the round, so that it favours no phase of a heartbeat.
      long delay = ThreadLocalRandom.current().nextLong(duration.toNanos() / 4);
      CompletableFuture<?> struck =
          CompletableFuture.runAsync(
              fault == Fault.KILL ? leader::kill : leader::freeze,
              CompletableFuture.delayedExecutor(delay, NANOSECONDS));
      Sample sample = write(scene, duration);
      struck.join();
      if (fault == Fault.FREEZE) {
        leader.thaw();
      }
      return sample;
    }
  }

  /** Ends with the first write that is acknowledged after the time is up. */
  private static Sample write(Deployment.Scene scene, Duration duration) {
    long start = System.nanoTime();
    long lastAcknowledged = start;
    long longestGap = 0;
    long errors = 0;
    while (lastAcknowledged - start < duration.toNanos()) {
      boolean acknowledged = scene.write();
      long gap = System.nanoTime() - lastAcknowledged;
      if (acknowledged) {
        longestGap = Math.max(longestGap, gap);
        lastAcknowledged += gap;
      } else if (gap < LONGEST_STALL.toNanos()) {
        errors++;
      } else {
        throw new IllegalStateException("No write for " + LONGEST_STALL.toSeconds() + " s");
      }
    }
    return new Sample(longestGap / 1e6, null, errors);
  }
}
