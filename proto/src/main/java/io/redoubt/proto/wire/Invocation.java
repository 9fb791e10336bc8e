package io.redoubt.proto.wire;

import java.util.ArrayList;
import java.util.List;

/**
 * One command of a batch, with all that is needed to run it.
 *
 * @param lane commands of one lane and session take effect in order
 */
public record Invocation(long lane, int database, Args args) {
  /** The most bytes of commands in one batch, and of replies in one response. */
  public static final int MAX_BATCH_BYTES = 1 << 20;

  public static final int MAX_BATCH_COMMANDS = 1024;

  /** The most parts of one command. */
  public static final int MAX_ARGS = 1 << 20;

  /** The most bytes of one command: two strings of the largest size would not fit. */
  public static final int MAX_COMMAND_BYTES = 1 << 30;

  public static final int DATABASES = 16;

  /** An upper bound on what packing adds to {@link Args#packedSize}. */
  public static final int HEADER_BYTES = 11;

  public void packInto(Packer out) {
    out.varint(lane).octet(database).varint(args.size());
    for (int i = 0; i < args.size(); i++) {
      out.sized(args.get(i));
    }
  }

  /** Reads a whole batch. The arguments are views of {@code packed}. */
  public static List<Invocation> unpackAll(Bytes packed) {
    List<Invocation> batch = new ArrayList<>();
    Unpacker in = new Unpacker(packed);
    while (in.hasMore()) {
      if (batch.size() == MAX_BATCH_COMMANDS) {
        throw new MalformedException("a batch has more than " + MAX_BATCH_COMMANDS + " commands");
      }
      batch.add(unpack(in));
    }
    return batch;
  }

  private static Invocation unpack(Unpacker in) {
    long lane = in.varint();
    int database = in.octet();
    if (database >= DATABASES) {
      throw new MalformedException("there is no database " + database);
    }
    int count = in.count();
    if (count == 0 || count > MAX_ARGS) {
      throw new MalformedException("a command needs 1 to " + MAX_ARGS + " parts");
    }
    Bytes[] parts = new Bytes[count];
    for (int i = 0; i < count; i++) {
      parts[i] = in.sized();
    }
    return new Invocation(lane, database, Args.of(parts));
  }
}
