package io.redoubt.client;

/** When a new expiry applies. A key without one counts as expiring later than any time. */
public enum ExpireCondition {
  /** NX: the key has no expiry. */
  IF_NONE("NX"),
  /** XX: the key has an expiry. */
  IF_SET("XX"),
  /** GT: the new expiry is later. */
  IF_LATER("GT"),
  /** LT: the new expiry is sooner. */
  IF_SOONER("LT");

  final String word;

  ExpireCondition(String word) {
    this.word = word;
  }
}
