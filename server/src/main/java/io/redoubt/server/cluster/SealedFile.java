package io.redoubt.server.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.redoubt.raft.log.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;

/** A small file that is replaced atomically and checked when read: a CRC32C, then the content. */
final class SealedFile {
  static final String TEMPORARY_SUFFIX = ".tmp";

  private SealedFile() {}

  static void write(Path file, byte[] content) throws IOException {
    replace(
        file,
        ByteBuffer.allocate(Integer.BYTES + content.length)
            .putInt(checksum(content))
            .put(content)
            .array());
  }

  static byte[] read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    byte[] content = Arrays.copyOfRange(bytes, Math.min(bytes.length, Integer.BYTES), bytes.length);
    if (content.length == 0 || ByteBuffer.wrap(bytes).getInt() != checksum(content)) {
      throw new IOException(file + " fails its checksum");
    }
    return content;
  }

  /** After a crash the file has all of the old bytes or all of the new. */
  static void replace(Path file, byte[] bytes) throws IOException {
    Path temporary = file.resolveSibling(file.getFileName() + TEMPORARY_SUFFIX);
    Disk.sync(Files.write(temporary, bytes));
    Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    Disk.sync(requireNonNull(file.toAbsolutePath().getParent()));
  }

  private static int checksum(byte[] content) {
    return Hashing.crc32c().hashBytes(content).asInt();
  }
}
