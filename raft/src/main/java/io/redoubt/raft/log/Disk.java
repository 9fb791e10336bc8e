package io.redoubt.raft.log;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Steps on files that the log and the snapshots share. */
public final class Disk {
  private Disk() {}

  /**
   * Loads RocksDB's native library by way of a directory that this process owns. By default each
   * start unpacks it under a new temporary name, and each {@code kill -9} leaves that behind.
   */
  public static void loadRocksDb(Path directory) throws IOException {
    NativeLibraryLoader.getInstance().loadLibrary(Files.createDirectories(directory).toString());
    RocksDB.loadLibrary();
  }

  /** Makes a file's content, or a directory's names, survive a power loss. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  public static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }

  public static UncheckedIOException failure(RocksDBException cause) {
    return new UncheckedIOException(cause.getMessage(), new IOException(cause.getMessage(), cause));
  }
}
