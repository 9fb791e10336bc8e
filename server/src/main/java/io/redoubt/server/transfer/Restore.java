package io.redoubt.server.transfer;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.backup.v1.Block;
import io.redoubt.server.backup.v1.Piece;
import io.redoubt.server.machine.BackupCommands;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Checks a backup from end to end, and only then loads it. */
public final class Restore {
  /** The old cluster may have gone on granting locks after the backup. */
  private static final long TOKEN_MARGIN = 1L << 32;

  private final Path file;
  private final Progress progress;
  private long keys;
  private long lastToken;

  public Restore(Path file, Progress progress) {
    this.file = file;
    this.progress = progress;
  }

  /** Gives the number of keys in the backup. */
  public long into(Nodes nodes, boolean flush) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new TransferException(file + " is missing, or is not an ordinary file");
    }
    progress.begin("Checking", Files.size(file), "bytes");
    read(this::survey, progress::advance);
    progress.end();
    try (Loader loader = new Loader(nodes, progress)) {
      loader.requireEmpty(flush);
      loader.inEveryGroup(
          Args.ofText(BackupCommands.RAISE_TOKENS, Long.toString(lastToken + TOKEN_MARGIN)));
      progress.begin("Restoring", keys, "keys");
      read(loader::add, bytes -> {});
      loader.finish();
    }
    return progress.end();
  }

  private void survey(Block block) {
    keys += block.getPiecesList().stream().filter(Piece::getLast).count();
    lastToken = Math.max(lastToken, block.getLastToken());
  }

  private void read(Consumer<Block> blocks, LongConsumer onBytes) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      BackupFile.read(in, blocks, onBytes);
    }
  }
}
