package io.redoubt.server.cluster;

import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.raft.Threads;
import io.redoubt.server.shard.Router;
import io.redoubt.server.shard.Shard;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The last known leader of each group: from this node's replica, or else by asking the replicas.
 */
final class Leaders implements AutoCloseable {
  private static final long SEARCH_MILLIS = 500;

  private final String self;
  private final ClusterMap map;
  private final Map<Integer, Shard> shards;
  private final Router router;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("leaders"));

  Leaders(String self, ClusterMap map, Map<Integer, Shard> shards, Router router) {
    this.self = self;
    this.map = map;
    this.shards = shards;
    this.router = router;
    for (int group = 0; group < map.getGroupsCount(); group++) {
      if (!shards.containsKey(group)) {
        // An origin looks only when it has calls, and a node that redirects gives it none.
        Threads.every(SEARCH_MILLIS, timer, router.origin(group)::searchForLeader);
      }
    }
  }

  @Nullable String of(int group) {
    Shard shard = shards.get(group);
    if (shard != null) {
      // The first question takes no lock, and nearly every command ends with it.
      return shard.group().servingTerm() != 0 ? self : shard.group().status().leader();
    }
    int replica = router.origin(group).lastLeader();
    return replica < 0 ? null : map.getGroups(group).getReplicas(replica);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
