package io.redoubt.server.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.redoubt.proto.wire.Args;
import io.redoubt.server.backup.v1.Piece;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class PieceSizesTest {
  private static List<Args> commandsFor(Piece.Type type, int parts, int bytesEach) {
    return PieceCommands.of(
        Piece.newBuilder()
            .setType(type)
            .addAllParts(Collections.nCopies(parts, ByteString.copyFrom(new byte[bytesEach])))
            .build());
  }

  @Test
  void largeElementsAreSpreadOverCommandsAndPairsStayTogether() {
    assertThat(commandsFor(Piece.Type.TYPE_LIST, 7, 100_000))
        .extracting(command -> command.size() - 2)
        .containsExactly(3, 3, 1);
    assertThat(commandsFor(Piece.Type.TYPE_HASH, 10, 100_000))
        .extracting(command -> command.size() - 2)
        .containsExactly(4, 4, 2);
    assertThat(commandsFor(Piece.Type.TYPE_SET, 1000, 10)).hasSize(1);
  }

  @Test
  void anImportAsksForFewerElementsTheLargerTheyAre() {
    assertThat(KeyReader.nextCount(1, 0)).isEqualTo(8);
    assertThat(KeyReader.nextCount(512, 5000)).isEqualTo(1000);
    assertThat(KeyReader.nextCount(32, 32 * 200_000)).isEqualTo(2);
    assertThat(KeyReader.nextCount(1, 5_000_000)).isEqualTo(1);
  }
}
