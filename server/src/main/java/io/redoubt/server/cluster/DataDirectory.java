package io.redoubt.server.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redoubt.raft.log.Disk;
import io.redoubt.raft.log.LogStore;
import io.redoubt.server.cluster.v1.Charter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A node's directory, locked while the node runs. {@code docs/storage.md} gives the layout. */
public final class DataDirectory implements AutoCloseable {
  private static final String FORMAT = "1";
  private static final String LOCK = "LOCK";
  private static final String IDENTITY = "identity";

  /** What a directory may hold before it is ours. */
  private static final Set<String> HARMLESS =
      Set.of(LOCK, IDENTITY + SealedFile.TEMPORARY_SUFFIX, "lost+found");

  private final Path root;
  private final FileChannel lock;
  private final String incarnation;

  /** Throws {@link StartupException} if the directory is in use, or is not this node's. */
  public DataDirectory(Path directory, String node) throws IOException {
    root = directory.toAbsolutePath().normalize();
    if (Files.isRegularFile(root)) {
      throw refusal("is a file; give --dir a directory");
    }
    Files.createDirectories(root);
    if (!Files.exists(root.resolve(IDENTITY))
        && !Disk.list(root).stream()
            .allMatch(file -> HARMLESS.contains(file.getFileName().toString()))) {
      throw refusal("holds files that are not Redoubt's; give --dir an empty directory");
    }
    lock =
        FileChannel.open(root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (lock.tryLock() == null) {
        throw refusal("is locked by another Redoubt process; stop that one, or give another --dir");
      }
      incarnation = identify(node);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  private String identify(String node) throws IOException {
    Path file = root.resolve(IDENTITY);
    if (!Files.exists(file)) {
      String text =
          "format=" + FORMAT + "\nnode=" + node + "\nincarnation=" + UUID.randomUUID() + "\n";
      SealedFile.replace(file, text.getBytes(UTF_8));
      Disk.sync(Objects.requireNonNullElse(root.getParent(), root));
    }
    Properties identity = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      identity.load(in);
    }
    String found = identity.getProperty("incarnation");
    if (found == null) {
      throw refusal("has an identity file that is damaged, or not Redoubt's");
    }
    if (!FORMAT.equals(identity.getProperty("format"))) {
      throw refusal(
          "has format " + identity.getProperty("format") + ", which needs a newer Redoubt");
    }
    if (!node.equals(identity.getProperty("node"))) {
      throw refusal(
          "belongs to node "
              + identity.getProperty("node")
              + ", not "
              + node
              + "; check --id and --dir");
    }
    return found;
  }

  String incarnation() {
    return incarnation;
  }

  /** Null until the node has joined a cluster. */
  @Nullable Charter charter() throws IOException {
    if (Files.exists(charterFile())) {
      return Charter.parseFrom(SealedFile.read(charterFile()));
    }
    if (Files.exists(snapshots())) {
      throw refusal("has lost its charter file, so the node cannot trust it and must not vote");
    }
    return null;
  }

  /** The log comes first, so a node that has a charter and no log knows that it lost it. */
  void join(Charter charter, List<String> groups) throws IOException {
    LogStore.create(log(), groups);
    SealedFile.write(charterFile(), charter.toByteArray());
  }

  LogStore openLog() throws IOException {
    Files.createDirectories(snapshots());
    Disk.sync(root);
    try {
      return new LogStore(log());
    } catch (IOException e) {
      throw refusal(
          "has a log that cannot be trusted, so the node must not vote: " + e.getMessage());
    }
  }

  Path snapshots() {
    return root.resolve("snapshots");
  }

  Path workingDatabase(String group) {
    return root.resolve("working").resolve(group);
  }

  Path nativeLibraries() {
    return root.resolve("native");
  }

  private Path log() {
    return root.resolve("log");
  }

  private Path charterFile() {
    return root.resolve("charter");
  }

  StartupException refusal(String reason) {
    return new StartupException("The data directory " + root + " " + reason);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
