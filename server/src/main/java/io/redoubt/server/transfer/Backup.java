package io.redoubt.server.transfer;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.redoubt.raft.log.Disk;
import io.redoubt.server.backup.v1.BackupGrpc;
import io.redoubt.server.backup.v1.Block;
import io.redoubt.server.backup.v1.CaptureRequest;
import io.redoubt.server.backup.v1.CaptureResponse;
import io.redoubt.server.backup.v1.Piece;
import io.redoubt.server.backup.v1.ReadRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Has a node capture the cluster, and gathers the groups' views into a file. */
public final class Backup {
  private static final int ATTEMPTS = 3;
  private static final long CAPTURE_SECONDS = 60;

  private final Nodes nodes;
  private final Progress progress;

  private record View(long keys, Iterator<Block> blocks) {}

  public Backup(Nodes nodes, Progress progress) {
    this.nodes = nodes;
    this.progress = progress;
  }

  /** Gives the number of keys. The file appears only when it is whole and on disk. */
  public long writeTo(Path file, boolean overwrite) throws IOException {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      if (!Files.isRegularFile(file)) {
        throw new TransferException(file + " exists, and is not an ordinary file");
      }
      if (!overwrite) {
        throw new TransferException(file + " exists; give --overwrite to replace it");
      }
    }
    Path directory = requireNonNull(file.toAbsolutePath().getParent());
    // Only its owner can read a temporary file.
    Path partial = Files.createTempFile(directory, ".redoubt-backup-", ".partial");
    partial.toFile().deleteOnExit();
    long keys;
    try (OutputStream out = Files.newOutputStream(partial)) {
      keys = write(capture(), new BackupFile.Writer(out));
    }
    Disk.sync(partial);
    if (overwrite) {
      Files.move(partial, file, ATOMIC_MOVE);
    } else {
      Files.move(partial, file);
    }
    Disk.sync(directory);
    return keys;
  }

  private long write(List<View> views, BackupFile.Writer out) throws IOException {
    long expected = views.stream().mapToLong(View::keys).sum();
    progress.begin("Backing up", expected, "keys");
    for (View view : views) {
      while (view.blocks().hasNext()) {
        Block block = view.blocks().next();
        out.add(block);
        progress.advance(block.getPiecesList().stream().filter(Piece::getLast).count());
      }
    }
    long keys = progress.end();
    if (keys != expected) {
      throw new TransferException("the nodes sent " + keys + " keys, not " + expected);
    }
    out.end();
    return keys;
  }

  /** An election during a capture spoils it, so there is more than one attempt. */
  private List<View> capture() {
    for (int attempt = 1; ; attempt++) {
      try {
        CaptureResponse captured =
            BackupGrpc.newBlockingStub(nodes.seed())
                .withDeadlineAfter(CAPTURE_SECONDS, SECONDS)
                .capture(CaptureRequest.getDefaultInstance());
        // All are opened at once, since a view that nobody claims is soon removed.
        return openAll(captured.getId());
      } catch (StatusRuntimeException e) {
        if (e.getStatus().getCode() != Status.Code.ABORTED || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private List<View> openAll(long id) {
    Map<String, Optional<ManagedChannel>> found = new HashMap<>();
    return IntStream.range(0, nodes.map().getGroupsCount())
        .mapToObj(group -> open(id, group, found))
        .toList();
  }

  /** The view is with whichever replica led the group at the capture. */
  private View open(long id, int group, Map<String, Optional<ManagedChannel>> found) {
    for (String replica : nodes.replicasOf(group)) {
      Optional<ManagedChannel> node =
          found.computeIfAbsent(replica, it -> nodes.find(it, Nodes.PATIENCE_SECONDS).join());
      if (node.isEmpty()) {
        continue;
      }
      Iterator<Block> blocks =
          BackupGrpc.newBlockingStub(node.get())
              .read(ReadRequest.newBuilder().setId(id).setGroup(group).build());
      try {
        return new View(blocks.next().getKeysInView(), blocks);
      } catch (StatusRuntimeException e) {
        if (e.getStatus().getCode() != Status.Code.NOT_FOUND) {
          throw e;
        }
      }
    }
    throw Status.ABORTED
        .withDescription("the leader of group " + group + " cannot be reached from here")
        .asRuntimeException();
  }
}
