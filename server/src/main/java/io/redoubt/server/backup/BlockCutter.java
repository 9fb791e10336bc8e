package io.redoubt.server.backup;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Results;
import io.redoubt.proto.wire.Unpacker;
import io.redoubt.server.backup.v1.Block;
import io.redoubt.server.backup.v1.Piece;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.shard.BackupView;
import io.redoubt.server.value.Doubles;
import io.redoubt.server.value.StoredValue;
import io.redoubt.server.value.ValueCodec;
import java.util.function.Consumer;

/** Turns a view into blocks, cutting big values into pieces. No element is ever cut. */
final class BlockCutter {
  private static final int BLOCK_BYTES = 256 << 10;
  private static final int PIECE_BYTES = 64 << 10;

  /** Charged for each part, which keeps a piece of tiny elements a quick command. */
  private static final int PART_OVERHEAD_BYTES = 32;

  private final Consumer<Block> out;
  private Block.Builder block = Block.newBuilder();
  private long blockBytes;
  private Piece.Builder piece = Piece.newBuilder();
  private long pieceBytes;

  private BlockCutter(Consumer<Block> out) {
    this.out = out;
  }

  static void cut(BackupView view, Consumer<Block> out) {
    for (Bytes script : view.scripts()) {
      out.accept(Block.newBuilder().addScripts(Results.toByteString(script)).build());
    }
    BlockCutter cutter = new BlockCutter(out);
    view.forEachKey(cutter::addKey);
    out.accept(cutter.block.setLastToken(view.lastToken()).build());
  }

  private void addKey(int database, Bytes key, long deadline, StoredValue value) {
    piece =
        Piece.newBuilder()
            .setDatabase(database)
            .setKey(Results.toByteString(key))
            .setType(typeOf(value.tag()))
            .setDeadline(deadline == Database.NO_DEADLINE ? 0 : deadline)
            .setFirst(true);
    if (piece.getType() == Piece.Type.TYPE_STRING) {
      value.forEachRun(this::addRun);
    } else {
      value.forEachPart(this::addPart);
    }
    piece.setLast(true);
    endPiece();
  }

  private void addRun(long offset, Bytes run) {
    if (offset > 0) {
      endPiece();
    }
    piece.setOffset(offset);
    add(run);
  }

  private void addPart(Bytes part) {
    // An even count keeps a field with its value, and a member with its score.
    boolean isSecond = piece.getPartsCount() % 2 == 1;
    if (pieceBytes >= PIECE_BYTES && !isSecond) {
      endPiece();
    }
    boolean isScore = isSecond && piece.getType() == Piece.Type.TYPE_SORTED_SET;
    add(isScore ? Doubles.format(Double.longBitsToDouble(new Unpacker(part).fixed64())) : part);
  }

  private void add(Bytes part) {
    piece.addParts(Results.toByteString(part));
    pieceBytes += PART_OVERHEAD_BYTES + part.length();
  }

  private void endPiece() {
    block.addPieces(piece.build());
    blockBytes += pieceBytes + piece.getKey().size();
    piece.setFirst(false).clearParts();
    pieceBytes = 0;
    if (blockBytes >= BLOCK_BYTES) {
      out.accept(block.build());
      block = Block.newBuilder();
      blockBytes = 0;
    }
  }

  private static Piece.Type typeOf(int tag) {
    return switch (tag) {
      case ValueCodec.INT, ValueCodec.EMBSTR, ValueCodec.RAW, ValueCodec.CHUNKED_STRING ->
          Piece.Type.TYPE_STRING;
      case ValueCodec.QUICKLIST, ValueCodec.PACKED_LIST -> Piece.Type.TYPE_LIST;
      case ValueCodec.TABLE_HASH, ValueCodec.PACKED_HASH -> Piece.Type.TYPE_HASH;
      case ValueCodec.TABLE_SET, ValueCodec.PACKED_SET, ValueCodec.INT_SET -> Piece.Type.TYPE_SET;
      case ValueCodec.SKIPLIST, ValueCodec.PACKED_SORTED_SET -> Piece.Type.TYPE_SORTED_SET;
      default -> throw new MalformedException("unknown value tag " + tag);
    };
  }
}
