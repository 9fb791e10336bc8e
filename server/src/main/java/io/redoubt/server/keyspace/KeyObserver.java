package io.redoubt.server.keyspace;

import io.redoubt.proto.wire.Bytes;
import java.util.function.Predicate;

/** Hears of the changes that commands can see. Every replica hears the same, in the same order. */
public interface KeyObserver {
  KeyObserver NONE =
      new KeyObserver() {
        @Override
        public void changed(int database, Bytes key) {}

        @Override
        public void replaced(int database, Predicate<Bytes> isOrWasPresent) {}
      };

  /** The key was written, removed, expired or evicted. It may be a view of a log entry. */
  void changed(int database, Bytes key);

  /** A flush or a swap changed all of a database's keys. */
  void replaced(int database, Predicate<Bytes> isOrWasPresent);
}
