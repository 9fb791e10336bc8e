package io.redoubt.server.metrics;

import java.util.Arrays;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Durations, counted in fixed buckets. Any thread may add to it, with no lock or allocation. */
public final class Histogram {
  private static final long[] BOUNDS_NANOS =
      LongStream.of(
              10,
              50,
              100,
              250,
              500,
              1_000,
              2_500,
              5_000,
              10_000,
              25_000,
              50_000,
              100_000,
              250_000,
              500_000,
              1_000_000,
              2_500_000,
              10_000_000)
          .map(micros -> micros * 1000)
          .toArray();

  private final LongAdder[] buckets =
      Stream.generate(LongAdder::new).limit(BOUNDS_NANOS.length + 1).toArray(LongAdder[]::new);

  /** Nanoseconds would overflow within months, as the durations of pipelined commands overlap. */
  private final DoubleAdder seconds = new DoubleAdder();

  /** The upper bound of each bucket. The last is infinite. */
  public static double[] boundsSeconds() {
    return DoubleStream.concat(
            Arrays.stream(BOUNDS_NANOS).mapToDouble(nanos -> nanos / 1e9),
            DoubleStream.of(Double.POSITIVE_INFINITY))
        .toArray();
  }

  /** Adds {@code times} events that took {@code nanos} each. */
  public void add(long nanos, int times) {
    int bucket = 0;
    while (bucket < BOUNDS_NANOS.length && nanos > BOUNDS_NANOS[bucket]) {
      bucket++;
    }
    buckets[bucket].add(times);
    seconds.add(nanos * 1e-9 * times);
  }

  /** For each bucket, the events that fell in no earlier one. */
  public long[] counts() {
    return Arrays.stream(buckets).mapToLong(LongAdder::sum).toArray();
  }

  public long count() {
    return Arrays.stream(counts()).sum();
  }

  public double totalSeconds() {
    return seconds.sum();
  }
}
