package io.redoubt.raft.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class LogStoreTest {
  @TempDir Path directory;
  private LogStore store;
  private GroupLog log;

  @BeforeEach
  void create() throws IOException {
    RocksDB.loadLibrary();
    LogStore.create(directory, List.of("g1", "g10"));
    open();
  }

  @AfterEach
  void close() throws IOException {
    if (store != null) {
      store.close();
    }
  }

  private void open() throws IOException {
    store = new LogStore(directory);
    log = store.group("g1");
  }

  private void reopen() throws IOException {
    store.close();
    open();
  }

  /** Every fifth entry is a membership entry. */
  private static void append(GroupLog target, long first, long last, String text) {
    target.append(
        LongStream.rangeClosed(first, last)
            .mapToObj(i -> new GroupLog.Entry(i, (text + i).getBytes(UTF_8), i % 5 == 0))
            .toList());
  }

  @Test
  void entriesVotesAndCutsSurviveARestartAndStayInTheirGroup() throws IOException {
    append(store.group("g10"), 1, 30, "other");
    append(log, 1, 22, "old");
    log.save(new GroupLog.Vote(9, "n2"));
    log.dropBefore(7);
    log.dropAfter(17);
    append(log, 18, 19, "new");
    reopen();

    assertThat(List.of(log.firstIndex(), log.lastIndex())).containsExactly(7L, 19L);
    assertThat(log.vote()).isEqualTo(new GroupLog.Vote(9, "n2"));
    assertThat(log.membershipIndexes()).containsExactly(10L, 15L);
    assertThat(log.read(6)).isNull();
    assertThat(log.read(17)).asString(UTF_8).isEqualTo("old17");
    assertThat(log.read(18)).asString(UTF_8).isEqualTo("new18");
    assertThat(log.read(20)).isNull();
    GroupLog other = store.group("g10");
    assertThat(other.vote()).isEqualTo(new GroupLog.Vote(0, ""));
    assertThat(other.membershipIndexes()).hasSize(6);
  }

  @Test
  void aResetLogIsEmptyWhereverItGoesOn() throws IOException {
    append(log, 1, 22, "old");
    for (long next : new long[] {12, 100}) {
      log.reset(next);
      reopen();

      assertThat(List.of(log.firstIndex(), log.lastIndex())).containsExactly(next, next - 1);
      assertThat(log.membershipIndexes()).isEmpty();
      assertThat(log.read(next)).isNull();
    }
  }

  @Test
  void truncationGivesTheDiskSpaceBack() throws IOException {
    byte[] megabyte = new byte[1 << 20];
    new Random(1).nextBytes(megabyte);
    for (long index = 1; index <= 120; index++) {
      log.append(List.of(new GroupLog.Entry(index, megabyte, false)));
    }
    // Reopening writes out all of those, so the entry that stays shares a file with none of them.
    store.close();
    open();
    log.append(List.of(new GroupLog.Entry(121, megabyte, false)));
    await()
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              log.dropBefore(121);
              long bytes = 0;
              for (Path file : Disk.list(directory)) {
                bytes += file.toString().endsWith(".sst") ? Files.size(file) : 0;
              }
              assertThat(bytes).isLessThan(2 << 20);
            });
    assertThat(log.read(121)).isEqualTo(megabyte);
  }

  @Test
  void damageInTheMiddleOfTheWriteAheadFileIsNotTakenForATornTail() throws IOException {
    for (long index = 1; index <= 200; index++) {
      append(log, index, index, "entry");
    }
    store.close();
    store = null;
    for (Path file : Disk.list(directory)) {
      if (file.toString().endsWith(".log") && Files.size(file) > 0) {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
      }
    }

    assertThatThrownBy(this::open).isInstanceOf(IOException.class);
    assertThatThrownBy(this::open).as("nor at a second try").isInstanceOf(IOException.class);
  }

  @Test
  void aMissingLogIsNotMadeAnew() {
    assertThatThrownBy(() -> new LogStore(directory.resolve("gone")))
        .hasMessageContaining("missing");
  }
}
