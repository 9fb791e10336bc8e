package io.redoubt.client.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class WindowTest {
  @Property(seed = "1", tries = 300)
  void admitsOneCommandAtLeastAndKeepsBothLimits(
      @ForAll @IntRange(min = 1, max = 200) int maxCommands,
      @ForAll @IntRange(min = 1, max = 100_000) int maxBytes,
      @ForAll @IntRange(min = 1, max = 200_000) int commandBytes)
      throws InterruptedException {
    Window window = new Window(maxCommands, maxBytes);
    int admitted = 0;
    while (admitted <= maxCommands && window.enter(window.weigh(commandBytes), 0)) {
      admitted++;
    }
    assertThat(admitted).isBetween(1, Math.min(maxCommands, Math.max(1, maxBytes / commandBytes)));

    window.leave(window.weigh(commandBytes));
    assertThat(window.enter(window.weigh(commandBytes), 0)).isTrue();
  }
}
