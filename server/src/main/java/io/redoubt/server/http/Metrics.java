package io.redoubt.server.http;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.v1.GetNodeStatusResponse.Replica;
import io.redoubt.server.admin.ClientStatistics;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.metrics.Activity;
import io.redoubt.server.metrics.Histogram;
import io.redoubt.server.metrics.Traffic;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Names a node's figures for Prometheus. They are read at each scrape, by one thread. */
final class Metrics {
  static final String MEDIA_TYPE = "text/plain; version=0.0.4";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Admin admin;

  /** As of the present scrape. */
  private GetNodeStatusResponse status;

  Metrics(Admin admin, Supplier<ClientStatistics> clients, Path directory) {
    this.admin = admin;
    status = admin.status();
    addActivity(admin.activity());
    addClients(clients);
    for (int i = 0; i < status.getReplicasCount(); i++) {
      int index = i;
      addReplica(() -> status.getReplicas(index));
    }
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            new FileDescriptorMetrics(),
            new DiskSpaceMetrics(directory.toFile()))
        .forEach(binder -> binder.bindTo(registry));
  }

  String scrape() {
    status = admin.status();
    return registry.scrape();
  }

  private void addActivity(Activity activity) {
    Map<Labels, Histogram> latencies = new HashMap<>();
    for (Traffic traffic : activity.traffic()) {
      for (Traffic.Meter meter : traffic.meters()) {
        String[] labels = {"protocol", traffic.protocol(), "kind", meter.kind()};
        new Family(Tags.of(labels)).counter("commands", "Clients' commands", meter.commands()::sum);
        latencies.put(Labels.of(labels), meter.latency());
      }
    }
    histogram("command_duration_seconds", "From a command's start to its reply", latencies);
    histogram(
        "fsync_duration_seconds",
        "Writing and syncing the log",
        Map.of(Labels.EMPTY, activity.syncs()));
    new Family(Tags.empty())
        .counter("slowlog.entries", "Commands put in the slow log", activity.slowLog()::added);
  }

  private void addClients(Supplier<ClientStatistics> clients) {
    new Family(Tags.empty())
        .gauge("connections", "Open RESP connections", () -> clients.get().connected())
        .gauge("connection.buffer.bytes", "Their buffers", () -> clients.get().bufferBytes())
        .counter("connections.accepted", "Let in", () -> clients.get().accepted())
        .counter("connections.rejected", "Past maxclients", () -> clients.get().rejected())
        .counter("connections.evicted", "Closed for their buffers", () -> clients.get().evicted())
        .counter("received.bytes", "Read over RESP", () -> clients.get().bytesRead())
        .counter("sent.bytes", "Written over RESP", () -> clients.get().bytesWritten());
  }

  private void addReplica(Supplier<Replica> now) {
    Family group = new Family(Tags.of("group", now.get().getGroup()));
    group
        .gauge("raft.leader", "1 if this node leads", () -> now.get().getServing() ? 1 : 0)
        .gauge(
            "raft.has.leader",
            "1 if this node knows of a leader",
            () -> now.get().getLeader().isEmpty() ? 0 : 1)
        .counter(
            "raft.elections", "The term, which each election raises", () -> now.get().getTerm())
        .gauge("raft.applied.index", "The last entry applied", () -> now.get().getAppliedIndex())
        .gauge("raft.lag.entries", "Behind the foremost replica", () -> now.get().getLagEntries())
        .gauge(
            "raft.unreachable.replicas",
            "Replicas that this node cannot reach",
            () -> now.get().getUnreachableReplicas());
    if (now.get().getMemoryLimitBytes() > 0) {
      group
          .gauge("keys", "Keys in this replica", () -> now.get().getKeys())
          .gauge("memory.used.bytes", "Taken by data", () -> now.get().getUsedMemoryBytes())
          .gauge("memory.limit.bytes", "Share of maxmemory", () -> now.get().getMemoryLimitBytes())
          .counter("evicted.keys", "Keys evicted to make room", () -> now.get().getEvictedKeys())
          .gauge("locks.held", "Locks that have a holder", () -> now.get().getLocks())
          .gauge("waiters", "Commands that wait, as for a lock", () -> now.get().getWaiters());
    }
  }

  /** Micrometer's timers read a clock for each event, and cannot take many events at once. */
  private void histogram(String name, String help, Map<Labels, Histogram> series) {
    Collector collector =
        () -> {
          HistogramSnapshot.Builder all = HistogramSnapshot.builder();
          series.forEach(
              (labels, one) ->
                  all.dataPoint(
                      HistogramDataPointSnapshot.builder()
                          .labels(labels)
                          .classicHistogramBuckets(
                              ClassicHistogramBuckets.of(Histogram.boundsSeconds(), one.counts()))
                          .sum(one.totalSeconds())
                          .build()));
          return all.name("redoubt_" + name).help(help).build();
        };
    registry.getPrometheusRegistry().register(collector);
  }

  /** Adds meters that have the same labels. */
  private final class Family {
    private final Tags tags;

    Family(Tags tags) {
      this.tags = tags;
    }

    Family gauge(String name, String help, LongSupplier value) {
      Gauge.builder("redoubt." + name, value::getAsLong)
          .description(help)
          .tags(tags)
          .register(registry);
      return this;
    }

    Family counter(String name, String help, LongSupplier value) {
      // Micrometer holds the object weakly, and the function strongly.
      FunctionCounter.builder("redoubt." + name, Metrics.this, unused -> (double) value.getAsLong())
          .description(help)
          .tags(tags)
          .register(registry);
      return this;
    }
  }
}
