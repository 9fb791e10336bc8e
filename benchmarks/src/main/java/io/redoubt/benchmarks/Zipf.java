package io.redoubt.benchmarks;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Ranks from 0, where rank r is drawn in proportion to 1 / (r + 1)^skew. Always the same series.
 */
final class Zipf {
  private final SplittableRandom random = new SplittableRandom(1);
  private final double[] runningWeights;

  Zipf(int ranks, double skew) {
    runningWeights = new double[ranks];
    double sum = 0;
    for (int rank = 0; rank < ranks; rank++) {
      sum += Math.pow(rank + 1, -skew);
      runningWeights[rank] = sum;
    }
  }

  int next() {
    double point = random.nextDouble(runningWeights[runningWeights.length - 1]);
    int found = Arrays.binarySearch(runningWeights, point);
    return found < 0 ? -found - 1 : found;
  }
}
