package io.redoubt.benchmarks;

import io.redoubt.client.AsyncCommands;
import io.redoubt.client.DistributedLock;
import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.RespClient;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Redoubt nodes with default options. */
final class RedoubtNodes
    implements Deployment.OverResp,
        Deployment.WithSdk,
        Deployment.WithLocks,
        Deployment.WithLeader {
  private final Cluster cluster;

  private RedoubtNodes(Tools tools, int nodes, int groups) {
    cluster = Cluster.builder().nodes(nodes).groups(groups).javaOptions(tools.javaOptions).start();
    cluster.awaitPreferredLeaders();
  }

  static RedoubtNodes three(Tools tools, int groups) {
    return new RedoubtNodes(tools, 3, groups);
  }

  /** One node with one group. */
  static RedoubtNodes lone(Tools tools) {
    return new RedoubtNodes(tools, 1, 1);
  }

  @Override
  public long liveBytes() {
    return cluster.leaderOf(0).liveHeapBytes();
  }

  @Override
  public int respPort() {
    return cluster.leaderOf(0).port();
  }

  @Override
  public void fill() {
    try (AsyncStore store = connect()) {
      store.fill();
    }
  }

  @Override
  public AsyncStore connect() {
    Redoubt client = Redoubt.connect(cluster.grpcAddresses());
    AsyncCommands<byte[], byte[]> commands = client.bytes().async();
    return new AsyncStore() {
      @Override
      public CompletableFuture<?> set(byte[] key, byte[] value) {
        return commands.set(key, value);
      }

      @Override
      public CompletableFuture<Boolean> get(byte[] key) {
        return commands.get(key).thenApply(Optional::isPresent);
      }

      @Override
      public void close() {
        client.close();
      }
    };
  }

  @Override
  public LockClient connectForLocks() {
    Redoubt client = Redoubt.connect(cluster.grpcAddresses());
    return new LockClient() {
      @Override
      public Mutex mutex(String name) {
        DistributedLock lock = client.lock(name);
        return work -> {
          HeldLock held = lock.acquire();
          try (held) {
            work.run();
          }
        };
      }

      @Override
      public void close() {
        client.close();
      }
    };
  }

  @Override
  public Scene prepareFailure() {
    cluster.awaitPreferredLeaders();
    ClusterNode leader = cluster.leaderOf(0);
    RespClient client = cluster.nodesOtherThan(leader).get(0).connect();
    String key = cluster.tagOf(0);
    return new Scene() {
      @Override
      public Child leader() {
        return leader.process();
      }

      @Override
      public boolean write() {
        return !client.call("SET", key, Data.VALUE).isError();
      }

      @Override
      public void close() {
        client.close();
        if (!leader.process().isAlive()) {
          leader.awaitExit();
          leader.start();
        }
        cluster.awaitReady();
        cluster.awaitPreferredLeaders();
      }
    };
  }

  @Override
  public List<Child> processes() {
    return cluster.nodes().stream().map(ClusterNode::process).toList();
  }

  @Override
  public void close() {
    cluster.close();
  }
}
