package io.redoubt.server.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.redoubt.raft.log.Disk;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** A directory that one process at a time writes to. Each file appears whole or not at all. */
public final class SecretsDirectory implements AutoCloseable {
  private final Path directory;
  private final FileChannel lock;
  private final List<Path> written = new ArrayList<>();

  /** Creates the directory if need be, and waits for any other writer. */
  public SecretsDirectory(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
    lock = FileChannel.open(file(".lock"), CREATE, WRITE);
    lock.lock();
  }

  public Path file(String name) {
    return directory.resolve(name);
  }

  public boolean has(String name) {
    return Files.exists(file(name));
  }

  public List<Path> written() {
    return List.copyOf(written);
  }

  /** Writes a file that only its owner can read, from its first moment. */
  public void writePrivate(String name, String text) throws IOException {
    write(name, text, "rw-------");
  }

  void writeKey(String name, byte[] pkcs8) throws IOException {
    writePrivate(name, pem("PRIVATE KEY", pkcs8));
  }

  void writeCertificate(String name, byte[] der) throws IOException {
    write(name, pem("CERTIFICATE", der), "rw-r--r--");
  }

  void delete(String name) throws IOException {
    Files.deleteIfExists(file(name));
    Disk.sync(directory);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private void write(String name, String text, String mode) throws IOException {
    Path draft = file("." + name + ".tmp");
    Files.deleteIfExists(draft);
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode)));
    Disk.sync(Files.writeString(draft, text, UTF_8));
    written.add(Files.move(draft, file(name), StandardCopyOption.ATOMIC_MOVE));
    Disk.sync(directory);
  }

  private static String pem(String type, byte[] content) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(type, content));
    }
    return text.toString();
  }
}
