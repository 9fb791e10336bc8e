package io.redoubt.it.harness;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for something that another process will bring about. */
public final class Poll {
  /** Generous, since a busy machine may take this long to start several JVMs. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration INTERVAL = Duration.ofMillis(100);

  private Poll() {}

  public static void until(String what, BooleanSupplier condition) {
    Boolean unused = value(what, () -> Optional.of(condition.getAsBoolean()).filter(met -> met));
  }

  /** Asks until there is an answer. An exception from {@code source} ends the wait. */
  public static <T> T value(String what, Supplier<Optional<T>> source) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      Optional<T> answer = source.get();
      if (answer.isPresent()) {
        return answer.get();
      }
      sleep(INTERVAL);
    }
    throw new IllegalStateException("Waited %d s for %s".formatted(PATIENCE.toSeconds(), what));
  }

  public static void sleep(Duration time) {
    Uninterruptibles.sleepUninterruptibly(time);
  }
}
