package io.redoubt.client.recipe;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;

/** Lengths of time as the recipes' scripts take them. */
final class Spans {
  /** Lua that sets {@code now} to the server's time in milliseconds. */
  static final String NOW =
      """
      local time = redis.call('TIME')
      local now = time[1] * 1000 + math.floor(time[2] / 1000)
      """;

  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Spans() {}

  /** Whole milliseconds, rounded up, from {@code least} to a hundred years. */
  static long millis(String what, Duration span, long least) {
    checkArgument(
        span.compareTo(Duration.ofMillis(least)) >= 0 && span.compareTo(LONGEST) <= 0,
        "%s must be %s ms to 100 years, not %s",
        what,
        least,
        span);
    return span.plusNanos(999_999).toMillis();
  }
}
