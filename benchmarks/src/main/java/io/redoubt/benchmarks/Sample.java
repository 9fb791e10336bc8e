package io.redoubt.benchmarks;

import org.jspecify.annotations.Nullable;

/** What one round showed. The figure is in its row's unit. */
record Sample(double figure, @Nullable Latency latency, long errors) {
  record Latency(double p50Millis, double p99Millis) {}
}
