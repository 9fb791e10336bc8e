package io.redoubt.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuilderTest {
  @ParameterizedTest
  @ValueSource(strings = {"", " ", "redis://host:6379", "a:1,b:2", "host:", "host:99999", "::1"})
  void refusesMalformedSeeds(String seed) {
    assertThatThrownBy(() -> Redoubt.builder().seeds(seed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(seed);
  }

  @Test
  void refusesSettingsOutOfRange() {
    Redoubt.Builder builder = Redoubt.builder();
    assertThatThrownBy(builder::connect).hasMessageContaining("at least one seed");
    assertThatThrownBy(() -> builder.database(16)).hasMessageContaining("0 to 15");
    assertThatThrownBy(() -> builder.timeout(Duration.ZERO)).hasMessageContaining("positive");
    assertThatThrownBy(() -> builder.maxInFlight(0)).hasMessageContaining("positive");
    assertThatThrownBy(() -> builder.maxInFlightBytes(-1)).hasMessageContaining("positive");
  }

  @Test
  void aShortLifetimeDoesNotBecomeZero() {
    assertThat(Expiry.millis(Duration.ofNanos(1))).isEqualTo(1);
    assertThat(Expiry.millis(Duration.ofMillis(7))).isEqualTo(7);
    assertThat(Expiry.millis(Duration.ZERO)).isZero();
  }
}
