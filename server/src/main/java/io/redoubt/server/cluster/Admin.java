package io.redoubt.server.cluster;

import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.server.metrics.Activity;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/**
 * The cluster and this node, as operators' commands see them. No method blocks. A future fails with
 * a {@link CommandException} that holds the reply to give.
 */
public interface Admin {
  /**
   * Totals over all groups.
   *
   * @param keys for each database
   * @param expiring for each database, the keys that have a deadline
   * @param scripts the most that one group stores, since groups hold copies of the same ones
   */
  record Usage(
      List<Long> keys,
      List<Long> expiring,
      long usedMemoryBytes,
      long evictedKeys,
      long expiredKeys,
      long scripts) {}

  ClusterMap map();

  /** An acknowledged write is synced on a majority: on one node, and on this many more. */
  default int assuredReplicas() {
    return map().getGroupsList().stream()
        .mapToInt(group -> group.getReplicasCount() / 2)
        .min()
        .orElse(0);
  }

  GetNodeStatusResponse status();

  /** Where this node's front ends count their commands. */
  Activity activity();

  /** Asks every group's leader. It fails within a second if one does not answer. */
  CompletableFuture<Usage> usage();

  /** The cluster-wide settings in force, by Redis's names, as far as this node knows. */
  Map<String, String> cachedSettings();

  /** As {@link #cachedSettings}, but brought up to date first if the meta group has a leader. */
  CompletableFuture<Map<String, String>> settings();

  /**
   * Changes all of these settings or none, and completes when every group follows them. The names
   * are among those of {@link #cachedSettings}; the values are as the client typed them.
   */
  CompletableFuture<?> changeSettings(Map<String, String> changes);

  /**
   * Notes how far every group has come. The supplier then tells how many replicas, beside one, are
   * known to hold all of that: {@link #assuredReplicas} at first, and more as they report.
   */
  CompletableFuture<IntSupplier> countReplicas();

  /** Snapshots every replica on this node. */
  CompletableFuture<?> snapshot();

  /** When the last snapshot on this node ended, or the node started, in Unix seconds. */
  long lastSnapshotSeconds();

  /** 40 hex digits that sum up the data of this node's replicas; all zero if they hold none. */
  CompletableFuture<String> digest();
}
