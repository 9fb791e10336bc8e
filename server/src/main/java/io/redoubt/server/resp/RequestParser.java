package io.redoubt.server.resp;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.value.Decimals;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns input into requests, one at a time and only when asked, so that each is parsed under the
 * limits that the commands before it left. Like Redis, it does not look at the bytes that should be
 * the rest of a CRLF.
 *
 * <p>A declared size never allocates: arrays grow as their contents arrive.
 */
final class RequestParser {
  static final int MAX_LINE_BYTES = 64 << 10;
  static final String NO_ROOM =
      "OOM the request does not fit in the memory left for client buffers";

  private static final int MAX_PARTS_BEFORE_AUTH = 10;
  private static final int MAX_BULK_BYTES_BEFORE_AUTH = 16 << 10;

  /** The least that {@code proto-max-bulk-len} can be, so shorter strings need not ask for it. */
  private static final int ALWAYS_ALLOWED_BULK_BYTES = 1 << 20;

  private static final int PART_OVERHEAD_BYTES = 48;
  private static final int FIRST_PARTS = 16;
  private static final Bytes[] NO_PARTS = {};
  private static final byte[] NO_BYTES = {};

  private enum Expecting {
    REQUEST,
    INLINE,
    COUNT,
    LENGTH,
    BULK,
    END
  }

  private final Input input;
  private final BufferBudget.Account account;
  private final LongSupplier maxBulkBytes;

  private Expecting expecting = Expecting.REQUEST;
  private int bytesToSkip;
  private @Nullable Args complete;

  // The request being read. One that was refused is still followed to its end, but not kept.
  private boolean refused;
  private Bytes[] parts = NO_PARTS;
  private int partCount;
  private int partsRead;
  private long declaredBytes;
  private long heldBytes;

  // The bulk string being read. It needs an array of its own only if it arrives in pieces.
  private byte[] bulk = NO_BYTES;
  private int bulkLength;
  private int bulkRead;

  RequestParser(Input input, BufferBudget.Account account, LongSupplier maxBulkBytes) {
    this.input = input;
    this.account = account;
    this.maxBulkBytes = maxBulkBytes;
  }

  /**
   * The next request, again and again until it is {@linkplain #consume consumed}; null if more
   * input is needed.
   *
   * @throws CommandException once for a request that finds no room; parsing can go on after it
   */
  @Nullable Args peek(boolean authenticated) throws ProtocolException {
    while (complete == null) {
      if (expecting == Expecting.END && bytesToSkip == 0) {
        endRequest();
      } else if (!input.hasMore()) {
        return null;
      } else if (bytesToSkip > 0) {
        bytesToSkip -= input.skip(bytesToSkip);
      } else {
        switch (expecting) {
          case REQUEST -> expecting = input.peek() == '*' ? Expecting.COUNT : Expecting.INLINE;
          case INLINE -> readInline();
          case COUNT -> readCount(authenticated);
          case LENGTH -> readLength(authenticated);
          case BULK -> readBulk();
          case END -> throw new AssertionError();
        }
      }
    }
    return complete;
  }

  /** Lets go of the request. Returns the memory it takes, which is now the caller's to count. */
  long consume() {
    long bytes = heldBytes;
    account.release(bytes);
    heldBytes = 0;
    complete = null;
    parts = NO_PARTS;
    bulk = NO_BYTES;
    return bytes;
  }

  private void readInline() throws ProtocolException {
    Bytes line = input.readLine('\n', MAX_LINE_BYTES, "too big inline request");
    if (line != null) {
      List<Bytes> words = InlineCommand.split(line);
      expecting = Expecting.REQUEST;
      if (!words.isEmpty()) {
        heldBytes = line.length() + (long) PART_OVERHEAD_BYTES * words.size();
        account.take(heldBytes);
        complete = Args.of(words);
      }
    }
  }

  private void readCount(boolean authenticated) throws ProtocolException {
    Bytes line = input.readLine('\r', MAX_LINE_BYTES, "too big mbulk count string");
    if (line == null) {
      return;
    }
    long count = numberIn(line);
    if (count > Invocation.MAX_ARGS) {
      throw new ProtocolException("invalid multibulk length");
    }
    if (count > MAX_PARTS_BEFORE_AUTH && !authenticated) {
      throw new ProtocolException("unauthenticated multibulk length");
    }
    bytesToSkip = 1;
    if (count <= 0) {
      expecting = Expecting.REQUEST;
      return;
    }
    partCount = (int) count;
    parts = new Bytes[Math.min(partCount, FIRST_PARTS)];
    partsRead = 0;
    declaredBytes = 0;
    expecting = Expecting.LENGTH;
  }

  private void readLength(boolean authenticated) throws ProtocolException {
    Bytes line = input.readLine('\r', MAX_LINE_BYTES, "too big bulk count string");
    if (line == null) {
      return;
    }
    char type = line.isEmpty() ? '\r' : (char) (line.at(0) & 0xff);
    if (type != '$') {
      throw new ProtocolException("expected '$', got '" + type + "'");
    }
    long length = numberIn(line);
    if (length < 0 || (length > ALWAYS_ALLOWED_BULK_BYTES && length > maxBulkBytes.getAsLong())) {
      throw new ProtocolException("invalid bulk length");
    }
    if (length > MAX_BULK_BYTES_BEFORE_AUTH && !authenticated) {
      throw new ProtocolException("unauthenticated bulk length");
    }
    declaredBytes += PART_OVERHEAD_BYTES + length;
    if (declaredBytes > Invocation.MAX_COMMAND_BYTES) {
      throw new ProtocolException("too big request");
    }
    bytesToSkip = 1;
    bulkLength = (int) length;
    bulkRead = 0;
    expecting = Expecting.BULK;
    if (!refused) {
      hold(PART_OVERHEAD_BYTES);
    }
  }

  private void readBulk() {
    Bytes piece = input.read(bulkLength - bulkRead);
    int offset = bulkRead;
    bulkRead += piece.length();
    int index = partsRead;
    // Move on first, since keeping the piece can end in a refusal.
    if (bulkRead == bulkLength) {
      bytesToSkip = 2;
      expecting = ++partsRead == partCount ? Expecting.END : Expecting.LENGTH;
    }
    if (refused) {
      return;
    }
    if (piece.length() == bulkLength) {
      hold(bulkLength);
      keep(index, piece);
      return;
    }
    growBulk();
    piece.copyTo(bulk, offset);
    if (bulkRead == bulkLength) {
      keep(index, Bytes.wrap(bulk));
      bulk = NO_BYTES;
    }
  }

  /** Capacities are the full length halved some times, so the last copy is of half at most. */
  private void growBulk() {
    if (bulk.length < bulkRead) {
      int capacity = bulkLength;
      while (capacity / 2 >= bulkRead) {
        capacity /= 2;
      }
      hold(capacity - bulk.length);
      bulk = Arrays.copyOf(bulk, capacity);
    }
  }

  private void keep(int index, Bytes part) {
    if (index == parts.length) {
      parts = Arrays.copyOf(parts, Math.min(partCount, 2 * index));
    }
    parts[index] = part;
  }

  private void hold(long bytes) {
    if (!account.tryTake(bytes, declaredBytes)) {
      refused = true;
      consume();
      throw new CommandException(NO_ROOM);
    }
    heldBytes += bytes;
  }

  private void endRequest() {
    complete = refused ? null : Args.of(parts);
    refused = false;
    expecting = Expecting.REQUEST;
  }

  /** What follows the type byte; if that is no number, one too large for any use. */
  private static long numberIn(Bytes line) {
    return Decimals.parseLong(line.slice(1, line.length())).orElse(Long.MAX_VALUE);
  }
}
