package io.redoubt.benchmarks;

import com.google.common.collect.Comparators;
import io.redoubt.benchmarks.Row.Side;
import io.redoubt.benchmarks.Row.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** How a timed row is measured: both sides are warmed, and then take turns. */
record Method(int rounds, Duration round, Duration maxWarmUp, Duration maxRest) {
  private static final Duration WARM_UP_STEP = Duration.ofSeconds(2);

  /** A rate has levelled off when this many steps in a row beat the best by less than the gain. */
  private static final int LEVEL_STEPS = 3;

  private static final double LEVEL_GAIN = 1.03;

  Row.Result compare(Row row, Side<?> ourSide, Side<?> peerSide, Stage stage) {
    stage.keepOnly(List.of(ourSide.setup(), peerSide.setup()));
    // The peer comes first, since it may be missing.
    try (Load peerLoad = stage.prepare(peerSide);
        Load ourLoad = stage.prepare(ourSide)) {
      Turns ours = new Turns(row, ourSide, ourLoad, stage);
      Turns peer = new Turns(row, peerSide, peerLoad, stage);
      ours.warmUp();
      peer.warmUp();
      double idleCores = 0;
      for (int i = 0; i < rounds; i++) {
        idleCores = Math.max(idleCores, ours.take(peerSide));
        idleCores = Math.max(idleCores, peer.take(ourSide));
      }
      return new Row.Result(ours.samples, peerSide.setup().name(), peer.samples, idleCores);
    }
  }

  /** One side's part in a row. */
  private final class Turns {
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
    void warmUp() {
      Duration step = Comparators.min(WARM_UP_STEP, round);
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

    /** Runs a round, and returns the cores that the idle side used meanwhile. */
    double take(Side<?> idle) {
      load.prepare(round);
      stage.awaitIdle(maxRest);
      long start = System.nanoTime();
      long idleBefore = stage.cpuNanos(idle.setup());
      samples.add(show("round " + (samples.size() + 1), load.run(round)));
      return (double) (stage.cpuNanos(idle.setup()) - idleBefore) / (System.nanoTime() - start);
    }

    private Sample show(String phase, Sample sample) {
      String figure = row.unit().show(sample.figure());
      System.err.printf("%s, %s, %s: %s%n", row.name(), side.setup().name(), phase, figure);
      return sample;
    }
  }
}
