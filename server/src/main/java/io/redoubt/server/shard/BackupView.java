package io.redoubt.server.shard;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.snapshot.SnapshotScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A group as it was at a backup's capture. Closing it removes its files.
 *
 * @param written completes when {@code directory} holds the keys
 */
public record BackupView(
    Path directory,
    CompletableFuture<?> written,
    Keyspace.Layout layout,
    List<Bytes> scripts,
    long lastToken)
    implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BackupView.class);

  public long keys() {
    return layout.keys();
  }

  /** Waits for the keys to reach the disk, and reads them from there. */
  public void forEachKey(SnapshotScan.Visitor visitor) {
    written.join();
    SnapshotScan.forEachKey(directory, layout.storeIds(), visitor);
  }

  @Override
  public void close() {
    var unused = written.whenComplete((done, failure) -> remove(directory));
  }

  static void remove(Path directory) {
    try {
      if (Files.exists(directory)) {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      LOG.warn("Cannot remove {}", directory, e);
    }
  }
}
