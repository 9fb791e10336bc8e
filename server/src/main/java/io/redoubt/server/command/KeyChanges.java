package io.redoubt.server.command;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.keyspace.KeyObserver;
import io.redoubt.server.wait.Waiters;
import io.redoubt.server.wait.Watches;
import java.util.function.Predicate;

/** Passes changes of keys on to those who watch them or wait for them. */
record KeyChanges(Watches watches, Waiters waiters) implements KeyObserver {
  @Override
  public void changed(int database, Bytes key) {
    watches.spoil(database, key);
    if (!waiters.isEmpty()) {
      waiters.signalKey(database, key);
    }
  }

  @Override
  public void replaced(int database, Predicate<Bytes> isOrWasPresent) {
    watches.spoilIf(database, isOrWasPresent);
    waiters.signalKeysOf(database);
  }
}
