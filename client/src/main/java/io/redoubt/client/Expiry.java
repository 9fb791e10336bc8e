package io.redoubt.client;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What {@link StringCommands#getex} does to a key's expiry. */
public final class Expiry {
  private static final Expiry NEVER = new Expiry("PERSIST");

  final List<String> words;

  private Expiry(String... words) {
    this.words = List.of(words);
  }

  public static Expiry in(Duration lifetime) {
    return new Expiry("PX", Long.toString(millis(lifetime)));
  }

  public static Expiry at(Instant deadline) {
    return new Expiry("PXAT", Long.toString(deadline.toEpochMilli()));
  }

  public static Expiry never() {
    return NEVER;
  }

  /** Rounds up, since a lifetime of 0 means something else to every command. */
  static long millis(Duration lifetime) {
    return lifetime.plusNanos(999_999).toMillis();
  }
}
