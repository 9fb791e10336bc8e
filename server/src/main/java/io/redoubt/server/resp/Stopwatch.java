package io.redoubt.server.resp;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import io.redoubt.server.metrics.Activity;
import io.redoubt.server.metrics.CommandStats;
import io.redoubt.server.metrics.SlowLog;
import io.redoubt.server.metrics.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * Counts and times one connection's commands, on its event loop.
 *
 * <p>Reading the clock twice would be a good part of the cost of a pipelined GET. So commands that
 * start together share a reading, as do those that are answered together. Of the fast commands that
 * are answered on the spot, one in a run is timed, and stands for the others.
 */
final class Stopwatch {
  private static final int RUN = 32;

  private final Traffic traffic;
  private final SlowLog slowLog;
  private final CommandStats stats;
  private final Session session;

  private Traffic.Meter meter;
  private int uncounted;
  private int untimed;
  private int leftInRun;
  private long startNanos;
  private boolean clockIsFresh;

  /** The command that has started, and is neither answered nor handed on. */
  private @Nullable Args running;

  private String runningName = "";

  private long collectedNanos;
  private boolean collecting;
  private boolean loggedSlow;

  Stopwatch(Activity activity, Session session) {
    this.traffic = activity.resp();
    this.slowLog = activity.slowLog();
    this.stats = activity.commands();
    this.session = session;
    meter = traffic.others();
  }

  void start(Command command, Args args) {
    Traffic.Meter next = traffic.of(command);
    if (!next.kind().equals(meter.kind())) {
      publish();
      meter = next;
      untimed = 0;
    }
    uncounted++;
    running = args;
    clockIsFresh = leftInRun-- == 0 || !command.is(Flag.FAST) || slowLog.isExact();
    if (clockIsFresh) {
      runningName = command.name();
      leftInRun = RUN - 1;
      startNanos = System.nanoTime();
    }
  }

  /** The command that last started, if any, has its reply already. */
  void answeredAtOnce() {
    Args args = running;
    if (args == null) {
      return;
    }
    running = null;
    untimed++;
    if (clockIsFresh) {
      long nanos = System.nanoTime() - startNanos;
      meter.latency().add(nanos, untimed);
      stats.of(runningName).took(nanos);
      untimed = 0;
      if (slowLog.isSlow(nanos)) {
        slowLog.add(args, nanos, session.address, session.name);
      }
    }
  }

  /**
   * The command that last started will be answered later. Gives its start, for {@link #answered}.
   */
  long handOn() {
    running = null;
    return startNanos;
  }

  void answered(Command command, Args args, long startedNanos) {
    if (!collecting) {
      collecting = true;
      collectedNanos = System.nanoTime();
    }
    long nanos = collectedNanos - startedNanos;
    traffic.of(command).latency().add(nanos, 1);
    stats.of(command.name()).took(nanos);
    if (slowLog.isSlow(nanos) && (!loggedSlow || slowLog.wantsAlso(command))) {
      loggedSlow = true;
      slowLog.add(args, nanos, session.address, session.name);
    }
  }

  /** Time may have passed, so no reading of the clock holds any longer. */
  void newRound() {
    leftInRun = 0;
    collecting = false;
    loggedSlow = false;
  }

  void publish() {
    if (uncounted > 0) {
      meter.commands().add(uncounted);
      uncounted = 0;
    }
  }
}
