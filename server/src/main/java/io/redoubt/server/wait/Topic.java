package io.redoubt.server.wait;

import io.redoubt.proto.wire.Bytes;
import java.util.Comparator;

/**
 * Something for whose change a command can wait.
 *
 * @param name must not be a view of a log entry, if the topic is kept
 */
public record Topic(Kind kind, int database, Bytes name) implements Comparable<Topic> {
  private static final Comparator<Topic> ORDER =
      Comparator.comparing(Topic::kind)
          .thenComparingInt(Topic::database)
          .thenComparing(Topic::name);

  /** Snapshots hold these by name. */
  public enum Kind {
    /** A turn at a lock. */
    LOCK,
    /** A new holder of a lock, of which every waiter hears. */
    HOLDER,
    /** A write to a key. */
    KEY;

    /** Whether a waiter that cannot be served holds up those behind it. */
    public boolean isInTurn() {
      return this != HOLDER;
    }
  }

  /** For what all databases share. */
  public Topic(Kind kind, Bytes name) {
    this(kind, 0, name);
  }

  public static Topic key(int database, Bytes key) {
    return new Topic(Kind.KEY, database, key);
  }

  @Override
  public int compareTo(Topic other) {
    return ORDER.compare(this, other);
  }
}
