package io.redoubt.it.lock;

import static io.redoubt.it.lock.RespLock.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.client.HeldLock;
import io.redoubt.client.Redoubt;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** redisson#6510: a lock that is free costs nothing, in the node or in the SDK. */
class MillionNamesIT {
  private static final int NAMES = 1_000_000;
  private static final int BATCH = 10_000;

  /** Less than the smallest object for each name. It allows for the cached tail of the log. */
  private static final long HEAP_SLACK_BYTES = 8L * NAMES;

  @Test
  void memoryReturnsToWhereItWas() {
    try (Cluster cluster = Cluster.builder().nodes(1).javaOptions("-Xmx256m").start();
        RespClient client = cluster.node(0).connect();
        Redoubt store = Redoubt.connect(cluster.grpcAddresses())) {
      ClusterNode node = cluster.node(0);
      long idle = usedMemory(node);
      List<List<String>> releases = acquire(client, "first:");
      assertThat(usedMemory(node)).as("used_memory with locks held").isGreaterThan(idle);
      release(client, releases);
      long heap = node.liveHeapBytes();

      for (int batch = 0; batch < NAMES / BATCH; batch++) {
        release(client, acquire(client, batch + ":"));
      }
      List<WeakReference<HeldLock>> handles = useAndForget(store);

      Poll.until("used_memory to return", () -> usedMemory(node) == idle);
      assertThat(client.call("LOCK.LIST").asList()).isEmpty();
      long growth = node.liveHeapBytes() - heap;
      System.out.printf("Locking a million names grew the live heap by %d bytes%n", growth);
      assertThat(growth).isLessThan(HEAP_SLACK_BYTES);
      Poll.until(
          "the SDK to forget its handles",
          () -> {
            System.gc();
            return handles.stream().allMatch(handle -> handle.refersTo(null));
          });
    }
  }

  /** Takes a batch of locks, and returns the commands that release them. */
  private static List<List<String>> acquire(RespClient client, String prefix) {
    String lease = Long.toString(ENDLESS.toMillis());
    List<Resp> tokens =
        client.pipeline(
            IntStream.range(0, BATCH)
                .mapToObj(i -> List.of("LOCK.ACQUIRE", prefix + i, "owner", lease))
                .toList());
    return IntStream.range(0, BATCH)
        .mapToObj(i -> List.of("LOCK.RELEASE", prefix + i, tokens.get(i).asText()))
        .toList();
  }

  private static void release(RespClient client, List<List<String>> releases) {
    assertThat(client.pipeline(releases).stream().distinct()).containsExactly(Resp.integer(1));
  }

  private static List<WeakReference<HeldLock>> useAndForget(Redoubt store) {
    List<CompletableFuture<HeldLock>> grants =
        IntStream.range(0, 500)
            .mapToObj(i -> store.lock("sdk:" + i).withLease(ENDLESS).acquireAsync())
            .toList();
    grants.forEach(grant -> grant.join().close());
    return grants.stream().map(grant -> new WeakReference<>(grant.join())).toList();
  }

  private static long usedMemory(ClusterNode node) {
    String field = "used_memory:";
    return node.call("INFO", "memory")
        .asText()
        .lines()
        .filter(line -> line.startsWith(field))
        .mapToLong(line -> Long.parseLong(line.substring(field.length())))
        .findFirst()
        .orElseThrow();
  }
}
