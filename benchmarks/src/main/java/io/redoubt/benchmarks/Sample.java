package io.redoubt.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * What one round showed. The figure is in its row's unit.
 *
 * @param remark what the report says beside the figure, if anything
 */
record Sample(double figure, @Nullable Latency latency, long errors, String remark) {
  record Latency(double p50Millis, double p99Millis) {}

  Sample(double figure, @Nullable Latency latency, long errors) {
    this(figure, latency, errors, "");
  }

  Sample(double figure, String remark) {
    this(figure, null, 0, remark);
  }
}
