package io.redoubt.server.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.redoubt.server.backup.v1.Block;
import io.redoubt.server.backup.v1.Piece;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class BackupFileTest {
  @Provide
  Arbitrary<List<Block>> blocks() {
    Arbitrary<ByteString> bytes =
        Arbitraries.bytes().array(byte[].class).ofMaxSize(12).map(ByteString::copyFrom);
    Arbitrary<Piece> piece =
        Combinators.combine(bytes, bytes.list().ofMaxSize(3), Arbitraries.longs())
            .as(
                (key, parts, deadline) ->
                    Piece.newBuilder()
                        .setKey(key)
                        .addAllParts(parts)
                        .setDeadline(deadline)
                        .build());
    return piece
        .list()
        .ofMaxSize(3)
        .map(pieces -> Block.newBuilder().addAllPieces(pieces).build())
        .list()
        .ofMaxSize(3);
  }

  @Property(tries = 100, seed = "1")
  void givesBackWhatWasWritten(@ForAll("blocks") List<Block> blocks) throws IOException {
    assertThat(read(write(blocks))).isEqualTo(blocks);
  }

  @Property(tries = 20, seed = "2")
  void refusesEveryOtherLength(@ForAll("blocks") List<Block> blocks) throws IOException {
    byte[] file = write(blocks);
    for (int length = 0; length < file.length; length++) {
      assertRefused(Arrays.copyOf(file, length));
    }
    assertRefused(Arrays.copyOf(file, file.length + 1));
  }

  @Property(tries = 20, seed = "3")
  void refusesDamageToAnyByte(
      @ForAll("blocks") List<Block> blocks, @ForAll @IntRange(min = 1, max = 255) int flipped)
      throws IOException {
    byte[] file = write(blocks);
    for (int at = 0; at < file.length; at++) {
      byte[] damaged = file.clone();
      damaged[at] = (byte) (damaged[at] ^ flipped);
      assertRefused(damaged);
    }
  }

  private static void assertRefused(byte[] file) {
    assertThatThrownBy(() -> read(file)).isInstanceOf(TransferException.class);
  }

  private static byte[] write(List<Block> blocks) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    BackupFile.Writer writer = new BackupFile.Writer(file);
    for (Block block : blocks) {
      writer.add(block);
    }
    writer.end();
    return file.toByteArray();
  }

  private static List<Block> read(byte[] file) throws IOException {
    List<Block> blocks = new ArrayList<>();
    BackupFile.read(new ByteArrayInputStream(file), blocks::add, bytes -> {});
    return blocks;
  }
}
