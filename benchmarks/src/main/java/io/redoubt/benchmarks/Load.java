package io.redoubt.benchmarks;

import java.time.Duration;

/** Work aimed at one running system. */
interface Load extends AutoCloseable {
  /** Works for about this long. */
  Sample run(Duration duration);

  @Override
  default void close() {}
}
