package io.redoubt.raft.transport;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PeerReportTest {
  private static boolean agrees(long offsetMillis, long ageSeconds) {
    long wallThen = System.currentTimeMillis() + offsetMillis - SECONDS.toMillis(ageSeconds);
    return new PeerReport(wallThen, System.nanoTime() - SECONDS.toNanos(ageSeconds), 0, Map.of())
        .agreesWithLocalClock();
  }

  @Test
  void clocksAgreeUnlessTheyAreFarApartHoweverOldTheReport() {
    assertThat(agrees(0, 0)).isTrue();
    assertThat(agrees(0, 3600)).isTrue();
    assertThat(agrees(60_000, 0)).isFalse();
    assertThat(agrees(-60_000, 3600)).isFalse();
  }
}
