package io.redoubt.server.machine;

import io.redoubt.server.command.Context;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.KeyPlace;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.keyspace.VictimSweep;

/**
 * Keeps a group's data under its limit, by the policy. The leader plans, from stamps that only it
 * has; every replica then applies the same plan from the log.
 *
 * <p>A write that finds no room is handed back, and the next plan makes room for it.
 */
final class Eviction {

  private final Keyspace keyspace;
  private final VictimSweep sweep = new VictimSweep();

  /** A hint for the leader, not replicated state. */
  private long roomWanted;

  Eviction(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  /** Once the write has had its room, making that room again could evict what it wrote. */
  void batchRan(Context batch) {
    roomWanted = Math.max(batch.roomTaken() >= roomWanted ? 0 : roomWanted, batch.roomWanted());
  }

  boolean isNeeded(Limits limits) {
    return keyspace.footprint() > target(limits) && keyspace.hasVictimFor(limits.policy());
  }

  Step.Evict plan(Limits limits) {
    long target = target(limits);
    return new Step.Evict(
        target, sweep.pick(keyspace, limits.policy(), keyspace.footprint() - target));
  }

  void apply(Step.Evict plan, Limits limits) {
    for (KeyPlace key : plan.keys()) {
      if (keyspace.footprint() > plan.targetBytes()) {
        keyspace.database(key.database()).evictAt(key.position(), limits.policy());
      }
    }
    if (keyspace.footprint() <= target(limits) || !keyspace.hasVictimFor(limits.policy())) {
      roomWanted = 0;
    }
  }

  private long target(Limits limits) {
    return Math.max(0, limits.evictionTargetBytes() - roomWanted);
  }
}
