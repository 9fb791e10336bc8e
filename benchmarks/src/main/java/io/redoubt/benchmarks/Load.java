package io.redoubt.benchmarks;

import java.time.Duration;

/** Work aimed at one running system. */
interface Load extends AutoCloseable {
  /** Sets up the data for the next run, which will be about this long. It is not measured. */
  default void prepare(Duration duration) {}

  /** Works for about this long. */
  Sample run(Duration duration);

  @Override
  default void close() {}
}
