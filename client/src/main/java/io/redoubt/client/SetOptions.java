package io.redoubt.client;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The expiry and the condition of a SET, such as {@code SetOptions.expireIn(lease).ifAbsent()}.
 * Instances never change.
 */
public final class SetOptions {
  final List<String> expiry;
  final List<String> condition;

  private SetOptions(List<String> expiry, List<String> condition) {
    this.expiry = expiry;
    this.condition = condition;
  }

  /** The key stays until it is deleted, as after a plain SET. */
  public static SetOptions noExpiry() {
    return new SetOptions(List.of(), List.of());
  }

  /** EX or PX. */
  public static SetOptions expireIn(Duration lifetime) {
    return new SetOptions(Expiry.in(lifetime).words, List.of());
  }

  /** EXAT or PXAT. */
  public static SetOptions expireAt(Instant deadline) {
    return new SetOptions(Expiry.at(deadline).words, List.of());
  }

  /** KEEPTTL: the key keeps the expiry that it has. */
  public static SetOptions keepTtl() {
    return new SetOptions(List.of("KEEPTTL"), List.of());
  }

  /** NX: only if the key does not exist. */
  public SetOptions ifAbsent() {
    return new SetOptions(expiry, List.of("NX"));
  }

  /** XX: only if the key exists. */
  public SetOptions ifPresent() {
    return new SetOptions(expiry, List.of("XX"));
  }
}
