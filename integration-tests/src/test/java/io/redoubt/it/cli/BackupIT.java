package io.redoubt.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.redoubt.it.cli.Launcher.Ending;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.RedisServer;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupIT {
  private static final int GROUPS = 3;
  private static final int WRITERS = 4;
  private static final int MAX_ROUNDS = 200_000;
  private static final String SCRIPT = "return 'restored'";

  private static Cluster source;
  private static Cluster target;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    source = Cluster.builder().nodes(2).groups(GROUPS).start();
    target = Cluster.builder().nodes(1).groups(2).start();
  }

  @AfterAll
  static void stop() {
    source.close();
    target.close();
  }

  private static Ending run(Cluster cluster, Object... arguments) {
    return Launcher.run(
        Map.of("REDOUBT_ADDRESS", cluster.node(0).grpcAddress(), "REDOUBT_SOURCE_PASSWORD", "open"),
        arguments);
  }

  private static void assertEnded(Ending ending, int exitCode, String... words) {
    assertThat(ending.output()).contains(words);
    assertThat(ending.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void aBackupUnderLoadRestoresAsOneInstantIntoOtherGroups() throws IOException {
    Path file = directory.resolve("backup");
    try (RespClient from = source.node(0).connect();
        RespClient to = target.node(0).connect()) {
      from.call("SET", "deleted", "before the backup, but after a snapshot");
      assertThat(from.call("SAVE")).isEqualTo(Resp.OK);
      from.call("DEL", "deleted");
      SampleData.writeTo(from);
      String digest = from.call("SCRIPT", "LOAD", SCRIPT).asText();
      long token = from.call("LOCK.ACQUIRE", "held", "old", "600000").asLong();
      Map<String, String> expected = SampleData.contentOf(from);

      assertEnded(backUpUnderLoad(file), 0, "100%", "Saved");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      assertEnded(run(source, "backup", file), 1, "--overwrite");
      assertThat(directory.toFile().list()).containsExactly("backup");

      to.call("FLUSHALL");
      to.call("SET", "old", "data");
      byte[] whole = Files.readAllBytes(file);
      Path cut = Files.write(directory.resolve("cut"), Arrays.copyOf(whole, whole.length - 8));
      assertEnded(run(target, "restore", "--flush", cut), 1, "cut short");
      assertEnded(run(target, "restore", file), 1, "not empty", "--flush");
      assertThat(to.call("KEYS", "*").asList()).containsExactly(Resp.bulk("old"));

      assertEnded(run(target, "restore", "--flush", file), 0, "Restored");
      assertCountersShowOneInstant(to);
      assertThat(SampleData.contentOf(to)).isEqualTo(expected);
      assertThat(to.call("EVALSHA", digest, "0").asText()).isEqualTo("restored");
      assertThat(to.call("LOCK.ACQUIRE", "held", "new", "1000").asLong())
          .isGreaterThan(token + (1L << 32));
    }
    assertSnapshotsBuildOnTheBackup();
  }

  /**
   * Each writer counts up in every group in turn, so no counter is ever ahead of an earlier one.
   */
  private static Ending backUpUnderLoad(Path file) {
    AtomicBoolean done = new AtomicBoolean();
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, WRITERS)
            .mapToObj(
                writer ->
                    CompletableFuture.runAsync(
                        () -> count(writer, done), job -> new Thread(job).start()))
            .toList();
    try {
      return run(source, "backup", file);
    } finally {
      done.set(true);
      writers.forEach(CompletableFuture::join);
    }
  }

  private static void count(int writer, AtomicBoolean done) {
    List<String> counters = countersOf(writer);
    try (RespClient client = source.node(writer % 2).connect()) {
      for (int round = 1; round <= MAX_ROUNDS && !done.get(); round++) {
        for (String counter : counters) {
          assertThat(client.call("INCR", counter)).isEqualTo(Resp.integer(round));
        }
      }
    }
  }

  private static List<String> countersOf(int writer) {
    return IntStream.range(0, GROUPS).mapToObj(group -> source.tagOf(group) + writer).toList();
  }

  private static void assertCountersShowOneInstant(RespClient restored) {
    for (int writer = 0; writer < WRITERS; writer++) {
      List<Long> counts =
          countersOf(writer).stream()
              .map(counter -> Long.parseLong(restored.call("GETDEL", counter).asText()))
              .toList();
      assertThat(counts).isSortedAccordingTo(Comparator.reverseOrder());
      assertThat(counts.get(0) - counts.get(GROUPS - 1)).isBetween(0L, 1L);
    }
  }

  /** The changes that the backup captured are in no later capture, yet must be in the snapshot. */
  private static void assertSnapshotsBuildOnTheBackup() {
    ClusterNode node = source.node(0);
    assertThat(node.call("SAVE")).isEqualTo(Resp.OK);
    Resp digest = source.node(1).call("DEBUG", "DIGEST");
    assertThat(node.directory().resolve("working/g0-backups").toFile().list()).isNullOrEmpty();
    node.kill();
    node.start();
    source.awaitReady();
    assertThat(node.call("DEBUG", "DIGEST")).isEqualTo(digest);
  }

  @Test
  void anImportMatchesRedisKeyForKeyAndNamesWhatItLeaves() {
    try (RedisServer redis =
            RedisServer.reference("--databases", "17").orElseGet(() -> abort(RedisServer.MISSING));
        RespClient from = redis.connect();
        RespClient to = target.node(0).connect()) {
      SampleData.writeTo(from);
      from.call("PFADD", "visitors", "a");
      Map<String, String> expected = SampleData.contentOf(from);
      from.call("XADD", "events\n", "*", "f", "v");
      from.call(
          "FUNCTION", "LOAD", "#!lua name=tools\nredis.register_function('f', function() end)");
      from.call("ACL", "SETUSER", "reader", "on", ">open", "~*", "+@all", "-@write");
      from.call("SELECT", "16");
      from.call("SET", "beyond", "reach");

      assertEnded(
          run(target, "import", "--flush", "redis://reader@127.0.0.1:" + redis.port()),
          4,
          "not one instant",
          "keys of type stream (1): db0 'events\\n'",
          "db0 'visitors'",
          "function libraries (1): tools",
          "ACL users (1): reader",
          "db16 with 1 keys");
      assertThat(SampleData.contentOf(to)).isEqualTo(expected);
    }
  }
}
