package io.redoubt.server.transfer;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Results;
import io.redoubt.server.backup.v1.Piece;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The ordinary commands that write a piece. */
final class PieceCommands {
  /** A command ends with the element that takes it to this size. */
  private static final int COMMAND_BYTES = 256 << 10;

  private PieceCommands() {}

  static List<Args> of(Piece piece) {
    Bytes key = Results.toBytes(piece.getKey());
    List<Bytes> parts = piece.getPartsList().stream().map(Results::toBytes).toList();
    Bytes deadline = Bytes.decimal(piece.getDeadline());
    // Only at the end: a key that expired half-way would come back with the rest, and no deadline.
    boolean expires = piece.getLast() && piece.getDeadline() != 0;
    List<Args> commands = new ArrayList<>(3);
    if (piece.getType() == Piece.Type.TYPE_STRING) {
      Bytes text = parts.isEmpty() ? Bytes.EMPTY : parts.get(0);
      if (piece.getFirst()) {
        List<Bytes> rest = expires ? List.of(text, Bytes.utf8("PXAT"), deadline) : List.of(text);
        return List.of(command("SET", key, rest));
      }
      commands.add(command("SETRANGE", key, List.of(Bytes.decimal(piece.getOffset()), text)));
    } else {
      if (piece.getFirst()) {
        // SCAN may give a key twice.
        commands.add(command("DEL", key, List.of()));
      }
      runsOf(piece.getType(), parts).forEach(run -> commands.add(add(piece.getType(), key, run)));
    }
    if (expires) {
      commands.add(command("PEXPIREAT", key, List.of(deadline)));
    }
    return commands;
  }

  /** Keeps a field with its value, and a member with its score. */
  private static List<List<Bytes>> runsOf(Piece.Type type, List<Bytes> parts) {
    boolean inPairs = type == Piece.Type.TYPE_HASH || type == Piece.Type.TYPE_SORTED_SET;
    List<List<Bytes>> runs = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int end = 1; end <= parts.size(); end++) {
      bytes += parts.get(end - 1).length();
      if (end == parts.size() || (bytes >= COMMAND_BYTES && (!inPairs || end % 2 == 0))) {
        runs.add(parts.subList(start, end));
        start = end;
        bytes = 0;
      }
    }
    return runs;
  }

  private static Args add(Piece.Type type, Bytes key, List<Bytes> parts) {
    return switch (type) {
      case TYPE_LIST -> command("RPUSH", key, parts);
      case TYPE_HASH -> command("HSET", key, parts);
      case TYPE_SET -> command("SADD", key, parts);
      case TYPE_SORTED_SET -> command("ZADD", key, scoresFirst(parts));
      default -> throw new TransferException("the backup holds a value of an unknown type");
    };
  }

  private static List<Bytes> scoresFirst(List<Bytes> parts) {
    List<Bytes> swapped = new ArrayList<>(parts);
    for (int i = 1; i < swapped.size(); i += 2) {
      Collections.swap(swapped, i - 1, i);
    }
    return swapped;
  }

  private static Args command(String name, Bytes key, List<Bytes> rest) {
    List<Bytes> words = new ArrayList<>(rest.size() + 2);
    words.add(Bytes.utf8(name));
    words.add(key);
    words.addAll(rest);
    return Args.of(words);
  }
}
