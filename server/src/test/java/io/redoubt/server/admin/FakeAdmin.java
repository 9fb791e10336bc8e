package io.redoubt.server.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.metrics.Activity;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;

/** A cluster whose answers the test sets. */
public final class FakeAdmin implements Admin {
  public final Map<String, String> settings =
      new ConcurrentHashMap<>(Map.of("maxmemory", "1572864", "proto-max-bulk-len", "536870912"));
  public volatile CompletableFuture<Usage> usage =
      completedFuture(new Usage(List.of(0L, 5L), List.of(0L, 2L), 1000, 0, 4, 2));
  public volatile CompletableFuture<?> snapshot = new CompletableFuture<>();
  private final Activity activity = new Activity();

  @Override
  public CompletableFuture<IntSupplier> countReplicas() {
    return CompletableFuture.completedFuture(this::assuredReplicas);
  }

  @Override
  public Activity activity() {
    return activity;
  }

  @Override
  public ClusterMap map() {
    return ClusterMap.getDefaultInstance();
  }

  @Override
  public GetNodeStatusResponse status() {
    return GetNodeStatusResponse.newBuilder()
        .addReplicas(
            GetNodeStatusResponse.Replica.newBuilder().setGroup("g0").setLeader("n2").setTerm(7))
        .build();
  }

  @Override
  public CompletableFuture<Usage> usage() {
    return usage;
  }

  @Override
  public Map<String, String> cachedSettings() {
    return settings;
  }

  @Override
  public CompletableFuture<Map<String, String>> settings() {
    return completedFuture(settings);
  }

  @Override
  public CompletableFuture<?> changeSettings(Map<String, String> changes) {
    settings.putAll(changes);
    return completedFuture(null);
  }

  @Override
  public CompletableFuture<?> snapshot() {
    return snapshot;
  }

  @Override
  public long lastSnapshotSeconds() {
    return 0;
  }

  @Override
  public CompletableFuture<String> digest() {
    return completedFuture("0".repeat(40));
  }
}
