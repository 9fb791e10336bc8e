package io.redoubt.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.server.cluster.v1.Charter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class DataDirectoryTest {
  private static final Charter CHARTER = Charter.newBuilder().setGroups(1).setReplicas(1).build();

  @TempDir Path root;

  @BeforeEach
  void join() throws IOException {
    RocksDB.loadLibrary();
    try (DataDirectory directory = new DataDirectory(root, "n1")) {
      directory.join(CHARTER, List.of("g0"));
      directory.openLog().close();
    }
  }

  private void start() throws IOException {
    try (DataDirectory directory = new DataDirectory(root, "n1")) {
      assertThat(directory.charter()).isEqualTo(CHARTER);
      directory.openLog().close();
    }
  }

  @Test
  void anIntactDirectoryOpens() throws IOException {
    start();
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Path identity = root.resolve("identity");
    Files.writeString(identity, Files.readString(identity).replace("format=1", "format=2"));

    assertThatThrownBy(this::start)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("newer Redoubt");
  }

  @Test
  void aNodeThatLostItsLogMustNotVote() throws IOException {
    Files.move(root.resolve("log"), root.resolve("elsewhere"));

    assertThatThrownBy(this::start)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("must not vote");
  }

  @Test
  void aNodeThatLostItsCharterDoesNotStartAfresh() throws IOException {
    Files.delete(root.resolve("charter"));

    assertThatThrownBy(this::start)
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("must not vote");
  }

  @Test
  void aDamagedCharterIsRefused() throws IOException {
    Files.write(root.resolve("charter"), new byte[] {0}, StandardOpenOption.APPEND);

    assertThatThrownBy(this::start).hasMessageContaining("checksum");
  }
}
