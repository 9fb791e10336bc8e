package io.redoubt.raft.jraft;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import io.redoubt.raft.StateMachine;
import io.redoubt.raft.log.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a group takes a snapshot, and makes it durable before JRaft cuts the log. */
final class Snapshots {
  private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

  /** What an entry takes on disk besides its data. */
  private static final int ENTRY_OVERHEAD_BYTES = 64;

  private static final long BUSY_RETRY_MILLIS = 20;

  private final String group;
  private final StateMachine<?> machine;
  private final Node node;
  private final long logBytesLimit;
  private final Consumer<Throwable> onFault;
  private final AtomicBoolean requested = new AtomicBoolean();
  private long logBytes;
  private volatile long index;
  private volatile long savedAtMillis;

  Snapshots(
      String group,
      StateMachine<?> machine,
      Node node,
      long logBytesLimit,
      Consumer<Throwable> onFault) {
    this.group = group;
    this.machine = machine;
    this.node = node;
    this.logBytesLimit = logBytesLimit;
    this.onFault = onFault;
  }

  long index() {
    return index;
  }

  long savedAtMillis() {
    return savedAtMillis;
  }

  /** On the apply thread. */
  void entryApplied(int bytes) {
    logBytes += bytes + ENTRY_OVERHEAD_BYTES;
    if (logBytes + machine.bytesHeldForSnapshot() >= logBytesLimit
        && requested.compareAndSet(false, true)) {
      JRaftRuntime.WORKERS.execute(() -> node.snapshot(status -> requested.set(false)));
    }
  }

  /** Takes a snapshot now, or after the one that is under way. */
  CompletableFuture<?> take() {
    CompletableFuture<Status> ended = new CompletableFuture<>();
    JRaftRuntime.WORKERS.execute(() -> node.snapshot(ended::complete));
    return ended.thenCompose(
        status -> {
          if (status.getRaftError() == RaftError.EBUSY) {
            Executor later =
                CompletableFuture.delayedExecutor(
                    BUSY_RETRY_MILLIS, MILLISECONDS, JRaftRuntime.WORKERS);
            return CompletableFuture.completedFuture(status)
                .thenComposeAsync(busy -> take().thenApply(done -> busy), later);
          }
          return status.isOk()
              ? CompletableFuture.completedFuture(status)
              : CompletableFuture.failedFuture(new IOException(status.getErrorMsg()));
        });
  }

  /** On the apply thread, which goes on as soon as the view is fixed. */
  void save(SnapshotWriter writer, Closure done) {
    logBytes = 0;
    StateMachine.SnapshotJob job = machine.captureSnapshot();
    JRaftRuntime.WORKERS.execute(() -> done.run(write(job, writer)));
  }

  private Status write(StateMachine.SnapshotJob job, SnapshotWriter writer) {
    try {
      Path directory = Path.of(writer.getPath());
      job.writeTo(directory);
      // JRaft syncs none of our files, yet it deletes the older snapshot and cuts the log.
      for (Path file : Disk.list(directory)) {
        Disk.sync(file);
        writer.addFile(file.getFileName().toString());
      }
      Disk.sync(directory);
      index = writer.getCurrentMeta().getLastIncludedIndex();
      savedAtMillis = System.currentTimeMillis();
      LOG.debug("Group {} took a snapshot at entry {}", group, index);
      return Status.OK();
    } catch (IOException | RuntimeException e) {
      // The changes that this snapshot carried are in no later one, so there is no going on.
      onFault.accept(e);
      return new Status(RaftError.EIO, "%s", e);
    }
  }

  /** On the apply thread. */
  boolean load(SnapshotReader reader) {
    try {
      long started = System.nanoTime();
      machine.restore(Path.of(reader.getPath()));
      logBytes = 0;
      index = reader.load().getLastIncludedIndex();
      LOG.info(
          "Group {} loaded the snapshot at entry {} in {} ms",
          group,
          index,
          NANOSECONDS.toMillis(System.nanoTime() - started));
      return true;
    } catch (IOException | RuntimeException e) {
      onFault.accept(e);
      return false;
    }
  }
}
