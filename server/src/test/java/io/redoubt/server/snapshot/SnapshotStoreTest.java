package io.redoubt.server.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.raft.log.Disk;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.keyspace.Keyspace;
import io.redoubt.server.machine.Digest;
import io.redoubt.server.machine.Machine;
import io.redoubt.server.machine.TestLog;
import io.redoubt.server.value.StringValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.RocksDB;

class SnapshotStoreTest {
  /** K is a key, N a small number, and B a number that reaches across chunks. */
  private static final List<String> COMMANDS =
      List.of(
          "SET K N",
          "SET K vN",
          "SET K vN PX B",
          "INCR K",
          "APPEND K tail",
          "SETRANGE K B x",
          "SETRANGE K N y",
          "SETBIT K B 1",
          "DEL K",
          "RENAME K K",
          "COPY K K REPLACE",
          "MOVE K 1",
          "PEXPIRE K B",
          "PERSIST K",
          "GETSET K N",
          "OBJECT ENCODING K",
          "RANDOMKEY",
          "SCAN 0 COUNT 5",
          "PTTL K",
          "DBSIZE");

  /** As above, on keys of their own: L, H, S and Z. M is many small numbers, and P many pairs. */
  private static final List<String> COLLECTION_COMMANDS =
      List.of(
          "RPUSH L M",
          "LPUSH L M",
          "LPOP L N",
          "RPOP L N",
          "LINSERT L BEFORE B B",
          "LREM L 0 B",
          "LSET L N B",
          "LMOVE L L LEFT RIGHT",
          "LRANGE L N -N",
          "LTRIM L N -N",
          "HSET H P",
          "HDEL H M",
          "HRANDFIELD H N WITHVALUES",
          "HSCAN H 0",
          "SADD S M",
          "SADD S vN",
          "SREM S M",
          "SPOP S N",
          "SPOP S",
          "SRANDMEMBER S -N",
          "SUNIONSTORE S S S",
          "SMEMBERS S",
          "ZADD Z P",
          "ZREM Z M",
          "ZPOPMIN Z N",
          "ZRANDMEMBER Z N",
          "ZRANK Z B",
          "ZRANGE Z N -N WITHSCORES",
          "ZREMRANGEBYRANK Z N N",
          "COPY L L REPLACE",
          "COPY Z Z REPLACE",
          "RENAME S S",
          "MEMORY USAGE L",
          "MEMORY USAGE Z",
          "OBJECT ENCODING L",
          "PEXPIRE H B");

  @TempDir Path directory;
  private int snapshots;

  @BeforeAll
  static void loadLibrary() {
    RocksDB.loadLibrary();
  }

  private SnapshotStore store(String name) {
    return new SnapshotStore(directory.resolve(name), TestLog.HASHER);
  }

  private Path save(SnapshotStore store, Machine.Capture capture) throws IOException {
    Path target = Files.createDirectory(directory.resolve("snapshot" + snapshots++));
    store.add(capture);
    store.checkpoint(target);
    return target;
  }

  private static Request.Write randomBatch(long session, long number, Random random) {
    String[] commands = new String[40];
    for (int i = 0; i < commands.length; i++) {
      String command =
          switch (random.nextInt(600)) {
            case 0 -> "FLUSHDB";
            case 1, 2 -> "SWAPDB 0 1";
            default -> {
              List<String> choices = random.nextBoolean() ? COMMANDS : COLLECTION_COMMANDS;
              yield choices.get(random.nextInt(choices.size()));
            }
          };
      commands[i] =
          Pattern.compile("\\b[KBLHSZMP]\\b|(?<=[ v-])N\\b")
              .matcher("1 " + command)
              .replaceAll(
                  hole ->
                      switch (hole.group()) {
                        case "K" -> "{t}" + random.nextInt(random.nextBoolean() ? 10 : 400);
                        case "L", "H", "S", "Z" -> "{t}" + hole.group() + random.nextInt(3);
                        case "M", "P" ->
                            random
                                .ints(2L + 2L * random.nextInt(300), 0, 3000)
                                .mapToObj(Integer::toString)
                                .collect(Collectors.joining(" "));
                        case "N" -> "" + random.nextInt(100);
                        default -> "" + (1 + random.nextInt(50_000));
                      });
    }
    return new Request.Write(session, number, number - 1, TestLog.pack(commands), false);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aRestoredReplicaAnswersAsTheOriginalDoes(long seed) throws IOException {
    Random random = new Random(seed);
    TestLog original = new TestLog();
    TestLog restored = new TestLog();
    long session = original.open();
    restored.open();
    long number = 0;
    Request.Write last = null;
    try (SnapshotStore ours = store("original");
        SnapshotStore theirs = store("restored")) {
      for (int round = 0; round < 12; round++) {
        // By turns: a chain of increments, and increments on top of a snapshot that was loaded.
        Machine.Capture fromOriginal = original.machine.capture();
        Machine.Capture fromRestored = restored.machine.capture();
        restored.index = original.index;
        Map<Request.Write, Answer> later = new LinkedHashMap<>();
        if (last != null) {
          later.put(last, original.apply(last));
        }
        // The original goes on changing before its snapshot is written.
        for (int i = 0; i < 15; i++) {
          last = randomBatch(session, ++number, random);
          later.put(last, original.apply(last));
        }
        List<Path> saved = List.of(save(ours, fromOriginal), save(theirs, fromRestored));
        restored.machine = theirs.load(saved.get(round % 2));

        later.forEach((batch, answer) -> assertThat(restored.apply(batch)).isEqualTo(answer));
        assertThat(restored.digest()).isEqualTo(original.digest());
        assertThat(restored.machine.keyspace().footprint())
            .isEqualTo(original.machine.keyspace().footprint());
        original.time += 3000;
        restored.time += 3000;
      }
    }
  }

  @Test
  void aStagedCommandSurvives() throws IOException {
    TestLog log = new TestLog();
    long session = log.open();
    Bytes command = TestLog.pack("1 APPEND key " + "v".repeat(1_100_000));
    log.apply(new Request.Write(session, 1, 0, command.slice(0, 1 << 20), true));
    try (SnapshotStore store = store("working")) {
      log.machine = store.load(save(store, log.machine.capture()));
    }

    assertThat(
            log.apply(
                new Request.Write(session, 2, 1, command.slice(1 << 20, command.length()), false)))
        .isEqualTo(new Answer.Replies(List.of(Reply.of(1_100_000))));
  }

  private static TestLog filled(Random random) {
    TestLog log = new TestLog();
    Keyspace keyspace = log.machine.keyspace();
    keyspace.beginEntry(++log.index, log.time);
    for (int n = 0; n <= 20_000; n++) {
      byte[] value = new byte[n == 0 ? 4 << 20 : 100];
      random.nextBytes(value);
      keyspace
          .database(0)
          .put(Bytes.utf8("k" + n), StringValue.of(Bytes.wrap(value)), Database.NO_DEADLINE);
    }
    return log;
  }

  private static List<Path> tables(Path snapshot) throws IOException {
    return Disk.list(snapshot).stream().filter(file -> file.toString().endsWith(".sst")).toList();
  }

  @Test
  void aSnapshotWritesOnlyWhatChanged() throws IOException {
    TestLog log = filled(new Random(1));
    try (SnapshotStore store = store("working")) {
      Path first = save(store, log.machine.capture());
      log.apply(
          new Request.Write(
              log.open(),
              1,
              0,
              TestLog.pack("1 SETBIT k0 9999999 1", "1 RENAME k0 moved", "1 DEL k1"),
              false));
      Path second = save(store, log.machine.capture());

      long newBytes = 0;
      for (Path table : tables(second)) {
        newBytes += Files.exists(first.resolve(table.getFileName())) ? 0 : Files.size(table);
      }
      assertThat(newBytes).isBetween(16_000L, 30_000L);
      assertThat(new Digest().add(store.load(second).keyspace()).hex()).isEqualTo(log.digest());
    }
  }

  @Test
  void aDamagedSnapshotIsRefused() throws IOException {
    try (SnapshotStore store = store("working")) {
      Path snapshot = save(store, filled(new Random(2)).machine.capture());
      Path table = tables(snapshot).get(0);
      byte[] bytes = Files.readAllBytes(table);
      bytes[bytes.length * 3 / 4] ^= 1;
      Files.write(table, bytes);

      assertThatThrownBy(() -> store.load(snapshot)).hasMessageContaining("checksum");
    }
  }
}
