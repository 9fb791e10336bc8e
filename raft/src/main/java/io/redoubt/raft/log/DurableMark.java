package io.redoubt.raft.log;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * A recent lower bound on how much of the log is on disk, kept outside RocksDB.
 *
 * <p>RocksDB takes damage in its write-ahead file for a torn tail, and silently drops all that
 * follows. A node that forgot acknowledged entries or a vote must not vote again; this mark shows
 * such a loss. It needs no sync of its own, because any older value is a true bound too.
 */
final class DurableMark implements AutoCloseable {
  private static final int BYTES = 2 * Long.BYTES;

  private final RandomAccessFile file;
  private long sequence;

  DurableMark(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    if (file.length() == BYTES) {
      long stored = file.readLong();
      sequence = file.readLong() == ~stored ? stored : 0;
    }
  }

  synchronized long sequence() {
    return sequence;
  }

  synchronized void raiseTo(long durableSequence) throws IOException {
    if (durableSequence > sequence) {
      sequence = durableSequence;
      file.seek(0);
      file.write(ByteBuffer.allocate(BYTES).putLong(sequence).putLong(~sequence).array());
    }
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }
}
