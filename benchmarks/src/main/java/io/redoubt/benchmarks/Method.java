package io.redoubt.benchmarks;

import io.redoubt.benchmarks.Row.Side;
import io.redoubt.benchmarks.Row.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** How a row is measured: both sides are warmed, and then take turns. */
record Method(int rounds, Duration round, Duration maxWarmUp) {
  private static final Duration WARM_UP_STEP = Duration.ofSeconds(2);

  /** A rate has levelled off when this many steps in a row beat the best by less than the gain. */
  private static final int LEVEL_STEPS = 3;

  private static final double LEVEL_GAIN = 1.03;

  /**
   * Every round of one row.
   *
   * @param idleCores the most that one side used during a round of the other
   */
  record Result(List<Sample> ours, List<Sample> peer, double idleCores) {}

  Result compare(Row row, Stage stage) {
    stage.keepOnly(List.of(row.ours().setup(), row.peer().setup()));
    // The peer comes first, since it may be missing.
    try (Load peerLoad = stage.prepare(row.peer());
        Load ourLoad = stage.prepare(row.ours())) {
      Turns ours = new Turns(row, row.ours(), ourLoad, stage);
      Turns peer = new Turns(row, row.peer(), peerLoad, stage);
      ours.warmUp(maxWarmUp);
      peer.warmUp(maxWarmUp);
      double idleCores = 0;
      for (int i = 0; i < rounds; i++) {
        idleCores = Math.max(idleCores, ours.take(round, row.peer()));
        idleCores = Math.max(idleCores, peer.take(round, row.ours()));
      }
      return new Result(ours.samples, peer.samples, idleCores);
    }
  }

  /** One side's part in a row. */
  private static final class Turns {
    final List<Sample> samples = new ArrayList<>();
    private final Row row;
    private final Side<?> side;
    private final Load load;
    private final Stage stage;

    Turns(Row row, Side<?> side, Load load, Stage stage) {
      this.row = row;
      this.side = side;
      this.load = load;
      this.stage = stage;
    }

    /** A pause does not level off as a rate does, so it gets one step. */
    void warmUp(Duration limit) {
      long start = System.nanoTime();
      int levelSteps = row.unit() == Unit.PER_SECOND ? LEVEL_STEPS : 0;
      double best = 0;
      for (int level = 0; System.nanoTime() - start < limit.toNanos(); ) {
        double figure = show("warm-up", load.run(WARM_UP_STEP)).figure();
        level = figure > best * LEVEL_GAIN ? 0 : level + 1;
        best = Math.max(best, figure);
        if (level >= levelSteps) {
          return;
        }
      }
    }

    /** Runs a round, and returns the cores that the idle side used meanwhile. */
    double take(Duration duration, Side<?> idle) {
      stage.awaitIdle();
      long start = System.nanoTime();
      long idleBefore = stage.cpuNanos(idle.setup());
      samples.add(show("round " + (samples.size() + 1), load.run(duration)));
      return (double) (stage.cpuNanos(idle.setup()) - idleBefore) / (System.nanoTime() - start);
    }

    private Sample show(String phase, Sample sample) {
      String figure = row.unit().show(sample.figure());
      System.err.printf("%s, %s, %s: %s%n", row.name(), side.setup().name(), phase, figure);
      return sample;
    }
  }
}
