package io.redoubt.server.shard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.proto.origin.Answer;
import io.redoubt.raft.RaftGroup;
import io.redoubt.server.keyspace.ExpirySweep;
import io.redoubt.server.machine.GroupConfig;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.machine.Step;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What a leader decides by its clock or its map, and then logs: the group's configuration, the
 * expiry of keys that nobody reads, eviction, and the end of idle sessions. The group's worker
 * only.
 */
final class Housekeeper {
  static final long INTERVAL_MILLIS = 100;

  /** Well above any request deadline, so that an origin that still waits keeps its session. */
  private static final long SESSION_IDLE_MILLIS = 60_000;

  private static final long SESSION_CHECK_NANOS = SECONDS.toNanos(15);

  private final RaftGroup<?> group;
  private final Replica replica;
  private final Sequencer sequencer;
  private final Executor worker;
  private final Supplier<GroupConfig> wantedConfig;
  private final ExpirySweep sweep = new ExpirySweep();
  private boolean logging;
  private boolean evicting;
  private long term;
  private long nextSessionCheckNanos;

  Housekeeper(
      RaftGroup<?> group,
      Replica replica,
      Sequencer sequencer,
      Executor worker,
      Supplier<GroupConfig> wantedConfig) {
    this.group = group;
    this.replica = replica;
    this.sequencer = sequencer;
    this.worker = worker;
    this.wantedConfig = wantedConfig;
  }

  void run() {
    makeRoom();
    long servingTerm = group.servingTerm();
    if (servingTerm == 0 || logging) {
      return;
    }
    if (servingTerm != term) {
      // After an outage, origins get time to come back before their sessions count as idle.
      term = servingTerm;
      nextSessionCheckNanos = System.nanoTime() + SESSION_CHECK_NANOS;
    }
    GroupConfig config = wantedConfig.get();
    if (config.version() > replica.figures().configVersion()) {
      log(new Step.Configure(config), false);
    } else if (System.nanoTime() - nextSessionCheckNanos > 0) {
      endIdleSessions();
    } else {
      expireKeys();
    }
  }

  /** Runs beside the other duties, since writes wait for it. */
  void makeRoom() {
    if (evicting || !replica.figures().needsEviction() || group.servingTerm() == 0) {
      return;
    }
    evicting = true;
    Step.Evict plan = replica.withMachine(Machine::planEviction);
    Consumer<Boolean> next =
        again ->
            worker.execute(
                () -> {
                  evicting = false;
                  if (again) {
                    makeRoom();
                  }
                });
    if (plan.keys().isEmpty()) {
      // Few keys may be evicted. Others get the lock while the search goes on.
      CompletableFuture.delayedExecutor(1, MILLISECONDS, Runnable::run)
          .execute(() -> next.accept(true));
    } else {
      sequencer.submit(plan, answer -> next.accept(!(answer instanceof Answer.Problem)));
    }
  }

  private void endIdleSessions() {
    nextSessionCheckNanos = System.nanoTime() + SESSION_CHECK_NANOS;
    long usedBefore = replica.clock.getAsLong() - SESSION_IDLE_MILLIS;
    if (replica.withMachine(machine -> machine.hasSessionsUsedBefore(usedBefore))) {
      log(new Step.EndIdleSessions(usedBefore), false);
    }
  }

  private void expireKeys() {
    ExpirySweep.Pass pass =
        replica.withMachine(
            machine -> {
              long now = replica.clock.getAsLong();
              machine.keyspace().accesses().advanceTo(now);
              return sweep.run(machine.keyspace(), now);
            });
    if (!pass.keys().isEmpty()) {
      log(new Step.Expire(pass.keys()), pass.isCutShort());
    } else if (pass.isCutShort()) {
      worker.execute(this::run);
    }
  }

  private void log(Step step, boolean moreToDo) {
    logging = true;
    sequencer.submit(
        step,
        answer ->
            worker.execute(
                () -> {
                  logging = false;
                  if (moreToDo && !(answer instanceof Answer.Problem)) {
                    run();
                  }
                }));
  }
}
