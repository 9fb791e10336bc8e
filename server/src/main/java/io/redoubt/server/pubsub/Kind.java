package io.redoubt.server.pubsub;

/** What a subscription names. Each kind has names of its own. */
public enum Kind {
  CHANNEL(""),
  PATTERN("p"),
  SHARD_CHANNEL("s");

  private final String prefix;

  Kind(String prefix) {
    this.prefix = prefix;
  }

  /** Turns a word such as "subscribe" or "message" into this kind's form of it. */
  public String form(String word) {
    return prefix + word;
  }
}
