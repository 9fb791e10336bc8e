package io.redoubt.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class LockingTest {
  @Test
  void measuresALockThatExcludes() {
    assertThat(contendFor(new Semaphore(1, true)).figure()).isPositive();
  }

  @Test
  void failsALockThatAdmitsTwo() {
    assertThatThrownBy(() -> contendFor(new Semaphore(2, true)))
        .hasRootCauseMessage("Two threads hold one lock");
  }

  private static Sample contendFor(Semaphore room) {
    LockClient client =
        new LockClient() {
          @Override
          public Mutex mutex(String name) {
            return work -> {
              room.acquire();
              try {
                work.run();
              } finally {
                room.release();
              }
            };
          }

          @Override
          public void close() {}
        };
    try (Load load = new Locking(client, 16, 1)) {
      return load.run(Duration.ofSeconds(1));
    }
  }
}
