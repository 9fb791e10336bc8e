package io.redoubt.server.command;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.channel.Outbox;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.lock.LockTable;
import io.redoubt.server.lock.SteadyClock;
import io.redoubt.server.lock.WritePause;
import io.redoubt.server.script.ScriptStore;
import io.redoubt.server.wait.Waiters;
import io.redoubt.server.wait.Watches;
import java.util.Iterator;
import java.util.function.Consumer;

/** All that a group's commands work on, replicated but for the outbox. Its lock guards it. */
public record GroupState(
    Keyspace keyspace,
    SteadyClock clock,
    Waiters waiters,
    Watches watches,
    LockTable locks,
    ScriptStore scripts,
    WritePause pause,
    Outbox outbox) {
  /** Nothing but the keys. All the rest counts toward their memory. */
  public static GroupState around(Keyspace keyspace) {
    SteadyClock clock = new SteadyClock();
    Waiters waiters = new Waiters(keyspace::chargeBesideKeys);
    Watches watches = new Watches(keyspace::charge);
    keyspace.observeWith(new KeyChanges(watches, waiters));
    return new GroupState(
        keyspace,
        clock,
        waiters,
        watches,
        new LockTable(clock, waiters, keyspace::chargeBesideKeys),
        new ScriptStore(keyspace::charge),
        new WritePause(clock),
        new Outbox());
  }

  /** Fixes all but the keys as they are now, for another thread to write out as parts. */
  public Consumer<Consumer<Bytes>> capture() {
    Packer time = new Packer(40);
    clock.packInto(time);
    pause.packInto(time);
    Consumer<Consumer<Bytes>> first = parts -> parts.accept(time.toBytes());
    return first
        .andThen(waiters.capture())
        .andThen(watches.capture())
        .andThen(locks.capture())
        .andThen(scripts.capture());
  }

  /** Fills a new instance from the parts that {@link #capture} gave. */
  public void restore(Iterator<Bytes> parts) {
    Unpacker time = new Unpacker(parts.next());
    clock.restore(time);
    pause.restore(time);
    waiters.restore(parts);
    watches.restore(parts);
    locks.restore(parts);
    scripts.restore(parts);
  }
}
