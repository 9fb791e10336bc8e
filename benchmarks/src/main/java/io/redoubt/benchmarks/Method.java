package io.redoubt.benchmarks;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.redoubt.benchmarks.Row.Setup;
import io.redoubt.benchmarks.Row.Side;
import io.redoubt.benchmarks.Row.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a timed row is measured: all sides are warmed, and then take turns.
 *
 * @param chosenRound the length of every round, or null to leave it to each row's pace
 * @param alone whether to leave the peers out
 */
record Method(
    int rounds,
    @Nullable Duration chosenRound,
    Duration maxWarmUp,
    Duration maxRest,
    boolean alone) {
  /** A system that has just started gains in fits and starts, which shorter steps would miss. */
  private static final Duration COLD_STEP = Duration.ofSeconds(2);

  /**
   * A rate has levelled off when this many steps in a row beat the best by less than the gain. A
   * JVM that shares its cores can stand still for ten seconds while it compiles.
   */
  private static final int LEVEL_STEPS = 6;

  private static final double LEVEL_GAIN = 1.03;

  enum Pace {
    FULL(5, 2),
    /** For the lock rows, where four systems take turns. */
    BRISK(2, 1);

    private final Duration round;

    /** The step of the warm-up for a system that the row before left running. */
    private final Duration warmStep;

    Pace(int roundSeconds, int warmStepSeconds) {
      round = Duration.ofSeconds(roundSeconds);
      warmStep = Duration.ofSeconds(warmStepSeconds);
    }
  }

  Duration round(Pace pace) {
    return requireNonNullElse(chosenRound, pace.round);
  }

  Row.Result compare(Row row, Contest contest, Stage stage) {
    // The peers start first, since they may be missing.
    List<Side<?>> sides = new ArrayList<>(alone ? List.of() : contest.peers());
    sides.add(contest.ours());
    stage.keepOnly(sides.stream().<Setup<?>>map(Side::setup).toList());
    List<Turns> all = new ArrayList<>();
    try {
      sides.forEach(side -> all.add(0, new Turns(row, side, contest.pace(), stage)));
      all.forEach(Turns::warmUp);
      double idleCores = 0;
      for (int i = 0; i < rounds; i++) {
        for (Turns turns : all) {
          idleCores = Math.max(idleCores, turns.take());
        }
      }
      List<Row.Peer> peers = all.stream().skip(1).map(Turns::asPeer).toList();
      return new Row.Result(all.get(0).samples, peers, idleCores);
    } finally {
      all.forEach(turns -> turns.load.close());
    }
  }

  /** One side's part in a row. */
  private final class Turns {
    final List<Sample> samples = new ArrayList<>();
    final Load load;
    private final Row row;
    private final Side<?> side;
    private final Stage stage;
    private final Duration round;
    private final Duration step;

    Turns(Row row, Side<?> side, Pace pace, Stage stage) {
      this.row = row;
      this.side = side;
      this.stage = stage;
      this.round = round(pace);
      this.step = Comparators.min(stage.isRunning(side.setup()) ? pace.warmStep : COLD_STEP, round);
      this.load = stage.prepare(side);
    }

    /** A pause does not level off as a rate does, so it gets one step. */
    void warmUp() {
      long start = System.nanoTime();
      int levelSteps = row.unit() == Unit.PER_SECOND ? LEVEL_STEPS : 0;
      double best = 0;
      for (int level = 0; System.nanoTime() - start < maxWarmUp.toNanos(); ) {
        load.prepare(step);
        double figure = show("warm-up", load.run(step)).figure();
        level = figure > best * LEVEL_GAIN ? 0 : level + 1;
        best = Math.max(best, figure);
        if (level >= levelSteps) {
          return;
        }
      }
    }

    /** Runs a round, and returns the cores that the other sides used meanwhile. */
    double take() {
      Predicate<Setup<?>> idle = setup -> !setup.equals(side.setup());
      load.prepare(round);
      stage.awaitIdle(maxRest);
      long start = System.nanoTime();
      long idleBefore = stage.cpuNanos(idle);
      samples.add(show("round " + (samples.size() + 1), load.run(round)));
      return (double) (stage.cpuNanos(idle) - idleBefore) / (System.nanoTime() - start);
    }

    Row.Peer asPeer() {
      return new Row.Peer(side.setup().name(), samples);
    }

    private Sample show(String phase, Sample sample) {
      String figure = row.unit().show(sample.figure());
      System.err.printf("%s, %s, %s: %s%n", row.name(), side.setup().name(), phase, figure);
      return sample;
    }
  }
}
