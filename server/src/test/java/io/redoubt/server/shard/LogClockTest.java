package io.redoubt.server.shard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LogClockTest {
  private long wall = 10_000;
  private long nanos;
  private final LogClock clock = new LogClock(() -> wall, () -> nanos);

  @Test
  void aheadOfTheWallItAdvancesSlowlyUntilTheWallCatchesUp() {
    clock.logReached(10_100);

    // Entries come many times a millisecond, and each is stamped with the time so far.
    for (int step = 0; step < 5500; step++) {
      nanos += 100_000;
      clock.logReached(clock.getAsLong());
    }
    wall += 550;
    assertThat(clock.getAsLong()).isEqualTo(10_600);

    wall += 1100;
    nanos += 1_100_000_000;
    assertThat(clock.getAsLong()).isEqualTo(wall);
  }

  @Test
  void aJumpThatNeverReachedTheLogLeavesNoTrace() {
    wall = 99_000;
    assertThat(clock.getAsLong()).isEqualTo(99_000);

    wall = 10_000;
    assertThat(clock.getAsLong()).isEqualTo(10_000);
  }
}
