package io.redoubt.server.resp;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Packer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that have arrived and are not parsed yet. They stay in the arrays they came in, and what is
 * read from them is a view wherever it lies within one array.
 */
final class Input {
  private static final int ARRAY_OVERHEAD_BYTES = 32;
  private static final byte[] NOTHING = {};

  private final BufferBudget.Account account;
  private final Queue<byte[]> later = new ArrayDeque<>(2);
  private long laterBytes;
  private byte[] current = NOTHING;
  private int position;
  private @Nullable Packer lineSoFar;

  Input(BufferBudget.Account account) {
    this.account = account;
  }

  /** Takes over the array. */
  void add(byte[] bytes) {
    if (bytes.length > 0) {
      account.take(ARRAY_OVERHEAD_BYTES + bytes.length);
      later.add(bytes);
      laterBytes += bytes.length;
    }
  }

  /** Lets go of everything, without telling the account. */
  void discard() {
    later.clear();
    laterBytes = 0;
    current = NOTHING;
    position = 0;
    lineSoFar = null;
  }

  long size() {
    return laterBytes + current.length - position;
  }

  /** The other ways to read may be used only after this has said yes. */
  boolean hasMore() {
    return position < current.length || nextArray();
  }

  byte peek() {
    return current[position];
  }

  /** At least one byte, if {@code most} allows. */
  Bytes read(int most) {
    int from = position;
    return Bytes.wrap(current, from, skip(most));
  }

  /** Returns how many bytes it passed. */
  int skip(int most) {
    int count = Math.min(most, current.length - position);
    position += count;
    return count;
  }

  /**
   * Consumes bytes up to and with {@code terminator}. Returns the line without it, or null if the
   * line goes on.
   */
  @Nullable Bytes readLine(char terminator, int maxBytes, String tooLong) throws ProtocolException {
    int end = position;
    while (end < current.length && current[end] != terminator) {
      end++;
    }
    Bytes piece = read(end - position);
    if (piece.length() + (lineSoFar == null ? 0 : lineSoFar.size()) > maxBytes) {
      throw new ProtocolException(tooLong);
    }
    boolean ended = skip(1) == 1;
    return ended && lineSoFar == null ? piece : continueLine(piece, ended);
  }

  private @Nullable Bytes continueLine(Bytes piece, boolean ended) {
    Packer line = lineSoFar == null ? new Packer(piece.length()) : lineSoFar;
    line.raw(piece);
    account.take(piece.length());
    if (!ended) {
      lineSoFar = line;
      return null;
    }
    lineSoFar = null;
    account.release(line.size());
    return line.toBytes();
  }

  private boolean nextArray() {
    if (current.length > 0) {
      account.release(ARRAY_OVERHEAD_BYTES + current.length);
    }
    current = later.isEmpty() ? NOTHING : later.remove();
    laterBytes -= current.length;
    position = 0;
    return current.length > 0;
  }
}
