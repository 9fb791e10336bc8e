package io.redoubt.server.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.cluster.MemorySizes;
import io.redoubt.server.metrics.CommandStats;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * INFO. Keys and their memory are totals for the cluster, and are left out while a group has no
 * leader; all else is about this node. A field of Redis for which we have no figure is left out.
 */
final class Info {
  private enum Section {
    SERVER,
    CLIENTS,
    MEMORY,
    PERSISTENCE,
    STATS,
    REPLICATION,
    CPU,
    COMMANDSTATS,
    ERRORSTATS,
    CLUSTER,
    RAFT,
    KEYSPACE;

    String title() {
      return this == CPU ? name() : name().charAt(0) + Ascii.toLowerCase(name().substring(1));
    }
  }

  private final Admin admin;
  private final NodeFacts facts;
  private final Supplier<ClientStatistics> statistics;
  private final Saves saves;
  private final long startNanos = System.nanoTime();
  private final String runId;
  private volatile ClientStatistics atReset =
      new ClientStatistics(0, 0, 0, 0, 0, 0, 0, 0, 0, ClientStatistics.Subscribed.NONE);

  Info(Admin admin, NodeFacts facts, Supplier<ClientStatistics> statistics, Saves saves) {
    this.admin = admin;
    this.facts = facts;
    this.statistics = statistics;
    this.saves = saves;
    byte[] id = new byte[20];
    new SecureRandom().nextBytes(id);
    runId = HexFormat.of().formatHex(id);
  }

  CompletableFuture<Reply> report(Args args) {
    Set<Section> sections = requested(args);
    CompletableFuture<Optional<Admin.Usage>> usage =
        sections.contains(Section.MEMORY)
                || sections.contains(Section.STATS)
                || sections.contains(Section.KEYSPACE)
            ? admin.usage().handle((totals, failure) -> Optional.ofNullable(totals))
            : completedFuture(Optional.empty());
    return usage.thenApply(
        totals ->
            new Reply.Verbatim(
                Bytes.utf8(
                    sections.stream()
                        .map(section -> text(section, totals))
                        .collect(joining("\r\n")))));
  }

  Reply resetStatistics() {
    atReset = statistics.get();
    admin.activity().commands().reset();
    return Reply.OK;
  }

  private static Set<Section> requested(Args args) {
    Set<Section> sections = EnumSet.noneOf(Section.class);
    for (Section section : Section.values()) {
      boolean isDefault = section != Section.COMMANDSTATS;
      boolean wanted = isDefault && args.size() == 1;
      for (int i = 1; i < args.size() && !wanted; i++) {
        Bytes word = args.get(i);
        wanted =
            word.is(section.name())
                || (isDefault && word.is("default"))
                || word.is("all")
                || word.is("everything");
      }
      if (wanted) {
        sections.add(section);
      }
    }
    return sections;
  }

  private String text(Section section, Optional<Admin.Usage> usage) {
    Lines out = new Lines(section.title());
    switch (section) {
      case SERVER -> server(out);
      case CLIENTS -> clients(out);
      case MEMORY -> memory(out, usage);
      case PERSISTENCE -> persistence(out);
      case STATS -> stats(out, usage);
      // Redisson asks for INFO again before each lock unless this is what WAIT answers.
      case REPLICATION ->
          out.add("role", "master").add("connected_slaves", admin.assuredReplicas());
      case CPU -> cpu(out);
      case COMMANDSTATS -> commandStats(out);
      case ERRORSTATS ->
          admin
              .activity()
              .commands()
              .errorsByCode()
              .forEach((code, count) -> out.add("errorstat_" + code, "count=" + count));
      case CLUSTER -> out.add("cluster_enabled", facts.clusterMode() ? 1 : 0);
      case RAFT -> raft(out);
      case KEYSPACE -> usage.ifPresent(totals -> keyspace(out, totals));
    }
    return out.toString();
  }

  private void server(Lines out) {
    Duration uptime = Duration.ofNanos(System.nanoTime() - startNanos);
    out.add("redis_version", NodeFacts.REDIS_VERSION)
        .add("redoubt_version", admin.status().getVersion())
        .add("redis_mode", facts.clusterMode() ? "cluster" : "standalone")
        .add(
            "os",
            String.join(
                " ",
                System.getProperty("os.name"),
                System.getProperty("os.version"),
                System.getProperty("os.arch")))
        .add("java_version", Runtime.version())
        .add("process_id", ProcessHandle.current().pid())
        .add("run_id", runId)
        .add("tcp_port", facts.address().getPort())
        .add("server_time_usec", ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()))
        .add("uptime_in_seconds", uptime.toSeconds())
        .add("uptime_in_days", uptime.toDays());
  }

  private void clients(Lines out) {
    out.add("connected_clients", statistics.get().connected())
        .add("maxclients", facts.maxClients())
        .add("blocked_clients", statistics.get().blocked());
  }

  private void memory(Lines out, Optional<Admin.Usage> usage) {
    Map<String, String> settings = admin.cachedSettings();
    Runtime runtime = Runtime.getRuntime();
    usage.ifPresent(
        totals ->
            out.addSize("used_memory", totals.usedMemoryBytes())
                .add("number_of_cached_scripts", totals.scripts()));
    MemorySizes.parse(settings.getOrDefault("maxmemory", ""))
        .ifPresent(bytes -> out.addSize("maxmemory", bytes));
    out.add("maxmemory_policy", settings.getOrDefault("maxmemory-policy", "noeviction"))
        .add("mem_clients_normal", statistics.get().bufferBytes())
        .addSize("heap_used", runtime.totalMemory() - runtime.freeMemory())
        .addSize("heap_max", runtime.maxMemory());
  }

  private void persistence(Lines out) {
    out.add("loading", 0)
        .add("rdb_bgsave_in_progress", saves.isSavingInBackground() ? 1 : 0)
        .add("rdb_last_save_time", admin.lastSnapshotSeconds())
        .add("rdb_last_bgsave_status", saves.lastFailed() ? "err" : "ok")
        .add("aof_enabled", 1);
  }

  private void stats(Lines out, Optional<Admin.Usage> usage) {
    out.add("total_connections_received", sinceReset(ClientStatistics::accepted))
        .add("total_commands_processed", sinceReset(ClientStatistics::commands))
        .add("total_net_input_bytes", sinceReset(ClientStatistics::bytesRead))
        .add("total_net_output_bytes", sinceReset(ClientStatistics::bytesWritten))
        .add("total_error_replies", admin.activity().commands().errors())
        .add("rejected_connections", sinceReset(ClientStatistics::rejected))
        .add("evicted_clients", sinceReset(ClientStatistics::evicted));
    ClientStatistics.Subscribed subscribed = statistics.get().subscribed();
    out.add("pubsub_channels", subscribed.channels())
        .add("pubsub_patterns", subscribed.patterns())
        .add("pubsubshard_channels", subscribed.shardChannels())
        .add(
            "client_output_buffer_limit_disconnections",
            sinceReset(all -> all.subscribed().cutOff()));
    usage.ifPresent(
        totals ->
            out.add("expired_keys", totals.expiredKeys())
                .add("evicted_keys", totals.evictedKeys()));
  }

  private void commandStats(Lines out) {
    admin
        .activity()
        .commands()
        .byCommand()
        .forEach((name, counters) -> out.add("cmdstat_" + name, describe(counters)));
  }

  private static String describe(CommandStats.Counters counters) {
    long calls = counters.calls.sum();
    double micros = counters.microsPerCall();
    return String.format(
        Locale.ROOT,
        "calls=%d,usec=%.0f,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
        calls,
        calls * micros,
        micros,
        counters.rejected.sum(),
        counters.failed.sum());
  }

  private long sinceReset(ToLongFunction<ClientStatistics> counter) {
    long before = counter.applyAsLong(atReset);
    return counter.applyAsLong(statistics.get()) - before;
  }

  /** The JVM does not tell user time from system time. */
  private static void cpu(Lines out) {
    ProcessHandle.current()
        .info()
        .totalCpuDuration()
        .ifPresent(
            time -> out.add("used_cpu", String.format(Locale.ROOT, "%.6f", time.toNanos() / 1e9)));
  }

  private void raft(Lines out) {
    GetNodeStatusResponse status = admin.status();
    ClusterMap map = admin.map();
    out.add("node_id", status.getId())
        .add("cluster_id", map.getClusterId())
        .add("nodes", map.getMembersCount())
        .add("groups", map.getGroupsCount());
    for (GetNodeStatusResponse.Replica replica : status.getReplicasList()) {
      out.add(
          "group_" + replica.getGroup(),
          String.join(
              ",",
              "leader=" + replica.getLeader(),
              "serving=" + (replica.getServing() ? 1 : 0),
              "term=" + replica.getTerm(),
              "applied_index=" + replica.getAppliedIndex(),
              "snapshot_index=" + replica.getSnapshotIndex(),
              "first_log_index=" + replica.getFirstLogIndex(),
              "keys=" + replica.getKeys(),
              "used_memory=" + replica.getUsedMemoryBytes()));
    }
  }

  /** Clients parse {@code avg_ttl}. In Redis too, 0 means that there is no estimate. */
  private static void keyspace(Lines out, Admin.Usage usage) {
    for (int database = 0; database < usage.keys().size(); database++) {
      long keys = usage.keys().get(database);
      if (keys > 0) {
        out.add(
            "db" + database,
            "keys=" + keys + ",expires=" + usage.expiring().get(database) + ",avg_ttl=0");
      }
    }
  }

  private static final class Lines {
    private static final String UNITS = "BKMGTPE";

    private final StringBuilder text = new StringBuilder();

    Lines(String title) {
      text.append("# ").append(title).append("\r\n");
    }

    Lines add(String field, Object value) {
      text.append(field).append(':').append(value).append("\r\n");
      return this;
    }

    Lines addSize(String field, long bytes) {
      int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10;
      String rounded =
          power == 0
              ? Long.toString(bytes)
              : String.format(Locale.ROOT, "%.2f", bytes / Math.pow(1024, power));
      return add(field, bytes).add(field + "_human", rounded + UNITS.charAt(power));
    }

    @Override
    public String toString() {
      return text.toString();
    }
  }
}
