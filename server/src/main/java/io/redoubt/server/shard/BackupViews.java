package io.redoubt.server.shard;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.redoubt.raft.StateMachine;
import io.redoubt.raft.Threads;
import io.redoubt.server.machine.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The views that a leader has fixed for backups, until each is claimed or given up. */
public final class BackupViews {
  private static final Logger LOG = LoggerFactory.getLogger(BackupViews.class);
  private static final int MAX_UNCLAIMED = 16;
  private static final Executor WHEN_ABANDONED = CompletableFuture.delayedExecutor(60, SECONDS);

  private final Replica replica;
  private final Path root;
  private final Map<Long, BackupView> unclaimed = new ConcurrentHashMap<>();

  /** Removes the views that a crash left in {@code root}. */
  BackupViews(Replica replica, Path root) {
    this.replica = replica;
    this.root = root;
    BackupView.remove(root);
  }

  /** On the apply thread, before the entry after the capture. Without a view, a backup fails. */
  void fix(long backup) {
    if (unclaimed.size() >= MAX_UNCLAIMED) {
      LOG.warn("Cannot start a backup in {}: too many others are unclaimed", root);
      return;
    }
    try {
      Path directory = Files.createDirectories(root).resolve(Long.toHexString(backup));
      Files.createDirectory(directory);
      unclaimed.put(backup, replica.withMachine(machine -> viewOf(machine, directory)));
      WHEN_ABANDONED.execute(() -> claim(backup).ifPresent(BackupView::close));
    } catch (IOException e) {
      LOG.warn("Cannot start a backup in {}", root, e);
    }
  }

  private BackupView viewOf(Machine machine, Path directory) {
    Machine.Capture capture = machine.capture();
    StateMachine.SnapshotJob job = replica.saves.add(capture);
    CompletableFuture<?> written =
        CompletableFuture.runAsync(
                () -> write(job, directory),
                task -> Threads.named("backup").newThread(task).start())
            .whenComplete(
                (done, failure) -> {
                  if (failure != null) {
                    LOG.error("Cannot write a backup to {}", directory, failure);
                  }
                });
    return new BackupView(
        directory,
        written,
        capture.keys().layout(),
        machine.scripts().loaded(),
        machine.locks().lastToken());
  }

  private static void write(StateMachine.SnapshotJob job, Path directory) {
    try {
      job.writeTo(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The caller must close the view. */
  public Optional<BackupView> claim(long backup) {
    return Optional.ofNullable(unclaimed.remove(backup));
  }
}
