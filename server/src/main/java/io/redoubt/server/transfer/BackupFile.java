package io.redoubt.server.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.redoubt.server.backup.v1.Block;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The format of a backup. Each check is the CRC32C of the whole file up to there, so blocks cannot
 * be lost or change places, and a length is checked before any memory is taken for it.
 *
 * <pre>
 * magic | version | (length | check | deflated block | check)... | 0 | check
 * </pre>
 */
final class BackupFile {
  private static final byte[] MAGIC = "redoubt-backup\n".getBytes(US_ASCII);
  private static final int VERSION = 1;

  private BackupFile() {}

  /** Writes a file's blocks in turn. */
  static final class Writer {
    private final Checksum sum = new CRC32C();
    private final DataOutputStream out;

    Writer(OutputStream target) throws IOException {
      out = new DataOutputStream(new CheckedOutputStream(new BufferedOutputStream(target), sum));
      out.write(MAGIC);
      out.write(VERSION);
    }

    void add(Block block) throws IOException {
      ByteArrayOutputStream deflated = new ByteArrayOutputStream();
      try (OutputStream deflater = new DeflaterOutputStream(deflated)) {
        block.writeTo(deflater);
      }
      out.writeInt(deflated.size());
      writeCheck();
      deflated.writeTo(out);
      writeCheck();
    }

    void end() throws IOException {
      out.writeInt(0);
      writeCheck();
      out.flush();
    }

    private void writeCheck() throws IOException {
      out.writeInt((int) sum.getValue());
    }
  }

  /**
   * Gives each block once it has passed its check, or throws {@link TransferException}.
   *
   * @param onBytes hears how many more bytes of blocks have been read
   */
  static void read(InputStream source, Consumer<Block> blocks, LongConsumer onBytes)
      throws IOException {
    Checksum sum = new CRC32C();
    var in = new DataInputStream(new CheckedInputStream(new BufferedInputStream(source), sum));
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
      throw new TransferException("the file is not a Redoubt backup");
    }
    try {
      if (in.readUnsignedByte() != VERSION) {
        throw new TransferException("the backup is damaged, or was made by a newer Redoubt");
      }
      for (int length = readLength(in, sum); length != 0; length = readLength(in, sum)) {
        byte[] deflated = in.readNBytes(length);
        readCheck(in, sum);
        try (InputStream inflater = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
          blocks.accept(Block.parseFrom(inflater));
        }
        onBytes.accept(length);
      }
    } catch (EOFException e) {
      throw new TransferException("the backup is cut short", e);
    }
    requireIntact(in.read() == -1);
  }

  private static int readLength(DataInputStream in, Checksum sum) throws IOException {
    int length = in.readInt();
    readCheck(in, sum);
    requireIntact(length >= 0);
    return length;
  }

  private static void readCheck(DataInputStream in, Checksum sum) throws IOException {
    int expected = (int) sum.getValue();
    requireIntact(in.readInt() == expected);
  }

  private static void requireIntact(boolean intact) {
    if (!intact) {
      throw new TransferException("the backup is damaged");
    }
  }
}
