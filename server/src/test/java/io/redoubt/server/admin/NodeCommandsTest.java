package io.redoubt.server.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Handler;
import io.redoubt.server.metrics.CommandStats;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NodeCommandsTest {
  private final FakeAdmin admin = new FakeAdmin();
  private final NodeFacts facts =
      new NodeFacts(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 7000),
          Path.of("data"),
          10,
          4096,
          false);
  private long commands = 40;
  private final CommandTable table =
      new CommandTable(
          new NodeCommands(
                  admin,
                  facts,
                  () ->
                      new ClientStatistics(
                          3, 0, 0, 0, 0, 0, commands, 0, 0, ClientStatistics.Subscribed.NONE))
              .rows());

  @Test
  void infoGivesTheSectionsAskedForInItsOwnOrder() {
    assertThat(info("INFO KEYSPACE cluster nonsense"))
        .isEqualTo(
            "# Cluster\r\ncluster_enabled:0\r\n\r\n# Keyspace\r\ndb1:keys=5,expires=2,avg_ttl=0\r\n");
    assertThat(info("INFO everything").lines())
        .contains(
            "redis_version:7.2.4",
            "tcp_port:7000",
            "expired_keys:4",
            "number_of_cached_scripts:2",
            "used_memory_human:1000B",
            "maxmemory_human:1.50M")
        .anyMatch(line -> line.startsWith("group_g0:leader=n2,serving=0,term=7,"));
  }

  @Test
  void infoLeavesOutWhatTheClusterCannotTell() {
    admin.usage = CompletableFuture.failedFuture(new CommandException("CLUSTERDOWN no leader"));
    assertThat(info("INFO").lines())
        .contains("loading:0", "# Keyspace")
        .noneMatch(line -> line.startsWith("used_memory:") || line.startsWith("db"));
  }

  @Test
  void resettingStatisticsRestartsCountersButNotGauges() {
    run("CONFIG RESETSTAT");
    commands += 2;
    assertThat(info("INFO").lines()).contains("total_commands_processed:2", "connected_clients:3");
  }

  @Test
  void configGetNamesEachSettingOnce() {
    assertThat(run("CONFIG GET PORT p*"))
        .isEqualTo(
            Reply.map(
                Stream.of("PORT", "7000", "proto-max-bulk-len", "536870912")
                    .map(Reply::text)
                    .toList()));
  }

  @Test
  void aReadOnlySettingCanBeSetToWhatItIs() {
    assertThat(run("CONFIG SET appendonly yes SAVE ")).isEqualTo(Reply.OK);
    assertThatThrownBy(() -> run("CONFIG SET appendonly no"))
        .hasMessageEndingWith("immutable config");
  }

  @Test
  void thereAreNoFunctionsToListOrFlush() {
    assertThat(run("FUNCTION LIST LIBRARYNAME * WITHCODE")).isEqualTo(Reply.EMPTY_ARRAY);
    assertThat(run("FUNCTION FLUSH ASYNC")).isEqualTo(Reply.OK);
    assertThat(run("FUNCTION LOAD code")).isInstanceOf(Reply.Refusal.class);
  }

  @Test
  void madeUpErrorCodesNeitherBreakNorFloodInfo() {
    CommandStats stats = admin.activity().commands();
    stats.error("#A:B\n here");
    for (int i = 0; i < 500; i++) {
      stats.error("E" + i + " made up");
    }
    assertThat(info("INFO errorstats").lines())
        .contains("errorstat__A_B_:count=1")
        .hasSize(1 + 128);
    assertThat(info("INFO stats").lines()).contains("total_error_replies:501");
  }

  @Test
  void configSetChangesAllOrNothing() {
    assertThatThrownBy(() -> run("CONFIG SET maxmemory 5 port 1"))
        .hasMessageEndingWith("immutable config");
    assertThat(admin.settings).containsEntry("maxmemory", "1572864");
    assertThat(run("CONFIG SET MaxMemory 5")).isEqualTo(Reply.OK);
    assertThat(admin.settings).containsEntry("maxmemory", "5");
  }

  @Test
  void backgroundSavesRunOneAtATimeAndReportFailure() {
    run("BGSAVE");
    assertThatThrownBy(() -> run("BGSAVE")).hasMessage("ERR Background save already in progress");
    assertThat(info("INFO").lines()).contains("rdb_bgsave_in_progress:1");
    admin.snapshot.completeExceptionally(new CommandException("ERR the disk is full"));
    assertThat(info("INFO").lines())
        .contains("rdb_bgsave_in_progress:0", "rdb_last_bgsave_status:err");
  }

  private String info(String line) {
    return ((Reply.Verbatim) run(line)).bytes().toString();
  }

  private Reply run(String line) {
    Args args = Args.ofText(line.split(" ", -1));
    return ((Handler.OnNode) table.lookup(args).handler()).run(args).join();
  }
}
