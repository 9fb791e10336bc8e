package io.redoubt.server.wait;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import java.util.Comparator;
import java.util.List;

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
    KEY,
    /** A list at a key. Each type has its own queue, so that no waiter holds up another type's. */
    LIST,
    /** A sorted set at a key. */
    SORTED_SET;

    /** The kinds of which a write to a key tells. */
    static final List<Kind> OF_KEYS = List.of(LIST, SORTED_SET);

    /** Whether its waiters change keys. */
    public boolean isOfKey() {
      return OF_KEYS.contains(this);
    }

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

  /** One that can be kept. */
  Topic copy() {
    return new Topic(kind, database, name.copy());
  }

  void packInto(Packer out) {
    out.sized(Bytes.utf8(kind.name())).octet(database).sized(name);
  }

  static Topic unpack(Unpacker in) {
    return new Topic(Kind.valueOf(in.sized().toString()), in.octet(), in.sized());
  }

  @Override
  public int compareTo(Topic other) {
    return ORDER.compare(this, other);
  }
}
