package io.redoubt.client;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The options of {@link KeyCommands#restore}. Instances never change. */
public final class RestoreOptions {
  final long ttlMillis;
  final List<String> words;

  private RestoreOptions(long ttlMillis, List<String> words) {
    this.ttlMillis = ttlMillis;
    this.words = words;
  }

  public static RestoreOptions noExpiry() {
    return new RestoreOptions(0, List.of());
  }

  public static RestoreOptions expireIn(Duration lifetime) {
    // RESTORE would take 0 to mean no expiry.
    checkArgument(
        lifetime.compareTo(Duration.ZERO) > 0, "lifetime must be positive, not %s", lifetime);
    return new RestoreOptions(Expiry.millis(lifetime), List.of());
  }

  /** ABSTTL. */
  public static RestoreOptions expireAt(Instant deadline) {
    return new RestoreOptions(Math.max(1, deadline.toEpochMilli()), List.of("ABSTTL"));
  }

  /** REPLACE: overwrites the key if it exists. */
  public RestoreOptions replace() {
    return new RestoreOptions(ttlMillis, Words.plus(words, "REPLACE"));
  }

  /** IDLETIME: how long the key counts as unused. */
  public RestoreOptions idleFor(Duration time) {
    return new RestoreOptions(ttlMillis, Words.plus(words, "IDLETIME", time.toSeconds()));
  }

  /** FREQ: the key's access counter, 0 to 255. */
  public RestoreOptions frequency(int counter) {
    return new RestoreOptions(ttlMillis, Words.plus(words, "FREQ", counter));
  }
}
