package io.redoubt.benchmarks;

import java.time.Duration;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * What one round showed. The figure is in its row's unit.
 *
 * @param remark what the report says beside the figure, if anything
 */
record Sample(double figure, @Nullable Latency latency, long errors, String remark) {
  private static final long MAX_LATENCY_NANOS = Duration.ofMinutes(10).toNanos();

  record Latency(double p50Millis, double p99Millis) {}

  Sample(double figure, @Nullable Latency latency, long errors) {
    this(figure, latency, errors, "");
  }

  Sample(double figure, String remark) {
    this(figure, null, 0, remark);
  }

  /** For latencies in nanoseconds, which any thread may record. */
  static Histogram newHistogram() {
    return new AtomicHistogram(MAX_LATENCY_NANOS, 2);
  }

  /** The rate of the operations whose latencies were recorded. */
  static Sample rate(Histogram latencies, long elapsedNanos, long errors) {
    return new Sample(
        latencies.getTotalCount() * 1e9 / elapsedNanos,
        new Latency(
            latencies.getValueAtPercentile(50) / 1e6, latencies.getValueAtPercentile(99) / 1e6),
        errors);
  }
}
