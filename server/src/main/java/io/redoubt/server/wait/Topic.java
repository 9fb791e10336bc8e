package io.redoubt.server.wait;

import io.redoubt.proto.wire.Bytes;
import java.util.Comparator;

/**
 * Something for whose change a command can wait.
 *
 * @param name must not be a view of a log entry, if the topic is kept
 */
public record Topic(Kind kind, Bytes name) implements Comparable<Topic> {
  private static final Comparator<Topic> ORDER =
      Comparator.comparing(Topic::kind).thenComparing(Topic::name);

  /** Snapshots hold these by name. */
  public enum Kind {
    /** A turn at a lock. */
    LOCK,
    /** A new holder of a lock, of which every waiter hears. */
    HOLDER;

    /** Whether a waiter that cannot be served holds up those behind it. */
    public boolean isInTurn() {
      return this != HOLDER;
    }
  }

  @Override
  public int compareTo(Topic other) {
    return ORDER.compare(this, other);
  }
}
