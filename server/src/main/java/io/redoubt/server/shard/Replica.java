package io.redoubt.server.shard;

import io.redoubt.proto.origin.Answer;
import io.redoubt.raft.StateMachine;
import io.redoubt.server.channel.Message;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.machine.LogEntry;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.snapshot.SnapshotStore;
import io.redoubt.server.value.SipHash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A data group's state on this node: its machine, the lock that guards it, and its snapshots. */
final class Replica implements StateMachine<List<Answer>> {
  final LogClock clock = new LogClock(System::currentTimeMillis, System::nanoTime);
  final SaveQueue saves;

  private final ReentrantLock lock = new ReentrantLock();
  private final SipHash hasher;
  private final SnapshotStore snapshots;
  private final Runnable onFull;
  private final Consumer<Set<Long>> onPosted;
  private final LongConsumer onCaptured;
  private final ObjLongConsumer<List<Message>> onPublished;
  private Machine machine;
  private volatile Figures figures =
      new Figures(0, 0, 0, 0, 0, 0, 0, false, false, 0, Long.MAX_VALUE);

  /**
   * What can be told about the machine without its lock.
   *
   * @param nextAlarm on the monotonic clock of {@code term}'s leader
   */
  record Figures(
      long logIndex,
      long configVersion,
      long keys,
      long usedBytes,
      long evictedKeys,
      int locks,
      int waiters,
      boolean needsEviction,
      boolean full,
      long term,
      long nextAlarm) {}

  /**
   * {@code onPosted} hears, with the lock free, which sessions an entry gave letters, {@code
   * onCaptured} which backups it captured, and {@code onPublished} its messages and its term.
   */
  Replica(
      SipHash hasher,
      SnapshotStore snapshots,
      Runnable onFull,
      Consumer<Set<Long>> onPosted,
      LongConsumer onCaptured,
      ObjLongConsumer<List<Message>> onPublished) {
    this.onPublished = onPublished;
    this.onCaptured = onCaptured;
    this.saves = new SaveQueue(snapshots);
    this.onPosted = onPosted;
    this.onFull = onFull;
    this.hasher = hasher;
    this.snapshots = snapshots;
    this.machine = new Machine(hasher);
  }

  Figures figures() {
    return figures;
  }

  <T> T withMachine(Function<Machine, T> use) {
    lock.lock();
    try {
      return use.apply(machine);
    } finally {
      lock.unlock();
    }
  }

  /** For I/O threads, which must not wait. If it gives a machine, call {@link #unlock}. */
  @Nullable Machine tryLock() {
    return lock.tryLock() ? machine : null;
  }

  void unlock() {
    lock.unlock();
  }

  @Override
  public List<Answer> apply(long index, byte[] entry) {
    LogEntry unpacked = LogEntry.unpack(entry);
    List<Answer> answers;
    Set<Long> posted;
    List<Message> published;
    lock.lock();
    try {
      answers = machine.apply(index, unpacked);
      posted = machine.takePosted();
      published = machine.takePublished();
      publish();
    } finally {
      lock.unlock();
    }
    if (!posted.isEmpty()) {
      onPosted.accept(posted);
    }
    if (!published.isEmpty()) {
      onPublished.accept(published, unpacked.term());
    }
    machine.capturedBackups().forEach(onCaptured::accept);
    return answers;
  }

  /** Needs no lock: only the apply thread, which calls this, changes the figure. */
  @Override
  public long bytesHeldForSnapshot() {
    return machine.keyspace().removedKeyBytes();
  }

  @Override
  public SnapshotJob captureSnapshot() {
    return saves.add(withMachine(Machine::capture));
  }

  @Override
  public void restore(Path directory) throws IOException {
    saves.reset();
    lock.lock();
    try {
      // The heap has no room for two data sets.
      machine = new Machine(hasher);
      machine = snapshots.load(directory);
      publish();
    } finally {
      lock.unlock();
    }
  }

  private void publish() {
    Keyspace keyspace = machine.keyspace();
    clock.logReached(keyspace.logTime());
    figures =
        new Figures(
            keyspace.logIndex(),
            machine.configVersion(),
            keyspace.size(),
            keyspace.footprint(),
            keyspace.evictedKeys(),
            machine.locks().size(),
            machine.waiters().size(),
            machine.needsEviction(),
            machine.isFull(),
            machine.term(),
            machine.nextAlarm());
    if (figures.needsEviction()) {
      onFull.run();
    }
  }
}
