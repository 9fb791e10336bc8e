package io.redoubt.raft.jraft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import io.redoubt.raft.GroupSpec;
import io.redoubt.raft.HostOptions;
import io.redoubt.raft.Proposal;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.StateMachine;
import io.redoubt.raft.log.LogStore;
import io.redoubt.raft.transport.PeerNetwork;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

/** Three hosts in this JVM, with real sockets and disks. */
class RaftHostTest {
  private static final List<String> IDS = List.of("a", "b", "c");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path directory;
  private final Map<String, HostAndPort> addresses = new HashMap<>();
  private final Map<String, Host> hosts = new HashMap<>();
  private final List<Throwable> faults = new CopyOnWriteArrayList<>();

  private long snapshotLogBytes = 1 << 20;

  /** Counts the bytes of its entries. */
  private static final class Counter implements StateMachine<Long> {
    final AtomicLong total = new AtomicLong();

    @Override
    public Long apply(long index, byte[] entry) {
      return total.addAndGet(entry.length);
    }

    @Override
    public SnapshotJob captureSnapshot() {
      String captured = total.toString();
      return target -> Files.writeString(target.resolve("total"), captured);
    }

    @Override
    public void restore(Path source) throws IOException {
      total.set(Long.parseLong(Files.readString(source.resolve("total"))));
    }
  }

  private record Host(
      PeerNetwork network, LogStore logs, RaftHost raft, RaftGroup<Long> group, Counter counter) {}

  @BeforeEach
  void prepare() throws IOException {
    RocksDB.loadLibrary();
    for (String id : IDS) {
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        addresses.put(
            id, HostAndPort.fromParts(free.getInetAddress().getHostAddress(), free.getLocalPort()));
      }
      LogStore.create(directory.resolve(id + "/log"), List.of("counter"));
    }
  }

  @AfterEach
  void stopAll() throws IOException {
    for (String id : List.copyOf(hosts.keySet())) {
      stop(id);
    }
    assertThat(faults).isEmpty();
  }

  private Host start(String id, String clusterId, String secret) throws IOException {
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), addresses.get(id).getPort());
    PeerNetwork network = new PeerNetwork(id, address, secret, null);
    LogStore logs = new LogStore(directory.resolve(id + "/log"));
    HostOptions options =
        new HostOptions(
            directory.resolve(id + "/snapshots"),
            snapshotLogBytes,
            true,
            (group, cause) -> faults.add(cause));
    List<String> peers = IDS.stream().filter(other -> !other.equals(id)).toList();
    RaftHost raft = new RaftHost(options, logs, network, clusterId, peers, addresses::get);
    Counter counter = new Counter();
    Host host =
        new Host(
            network,
            logs,
            raft,
            raft.add(new GroupSpec<>("counter", IDS, counter, () -> {})),
            counter);
    raft.start();
    hosts.put(id, host);
    return host;
  }

  private Host start(String id) throws IOException {
    return start(id, "cluster", "secret");
  }

  private void stop(String id) throws IOException {
    Host host = hosts.remove(id);
    host.raft().close();
    host.network().close();
    host.logs().close();
  }

  private static String propose(Host host, int bytes) {
    CompletableFuture<String> outcome = new CompletableFuture<>();
    host.group()
        .propose(
            new byte[bytes],
            new Proposal<>() {
              @Override
              public void applied(Long total) {
                outcome.complete("applied");
              }

              @Override
              public void refused() {
                outcome.complete("refused");
              }

              @Override
              public void lost() {
                outcome.complete("lost");
              }
            });
    return outcome.join();
  }

  private static boolean confirms(Host host) {
    CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
    host.group().confirmLeadership(confirmed::complete);
    return confirmed.join();
  }

  private static void awaitServing(Host host) {
    await().atMost(PATIENCE).until(() -> host.group().servingTerm() != 0);
  }

  @Test
  void aLateMemberCatchesUpFromASnapshot() throws IOException {
    Host a = start("a");
    Host b = start("b");
    awaitServing(a);
    assertThat(propose(b, 1)).isEqualTo("refused");
    assertThat(confirms(b)).isFalse();
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                propose(a, RaftGroup.MAX_ENTRY_BYTES).equals("applied")
                    && a.group().status().firstLogIndex() > 1);

    Host c = start("c");

    await().atMost(PATIENCE).until(() -> c.counter().total.get() == a.counter().total.get());
    assertThat(c.group().status().snapshotIndex()).isPositive();
  }

  @Test
  void aFollowerTakesALongLogThatItsRestartedLeaderCannotYetCallCommitted() throws IOException {
    snapshotLogBytes = Long.MAX_VALUE;
    Host a = start("a");
    start("b");
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(1))
        .until(() -> propose(a, 1 << 20).equals("applied") && a.counter().total.get() > 40 << 20);
    stop("b");
    stop("a");

    Host restarted = start("a");
    Host c = start("c");

    awaitServing(restarted);
    await().atMost(PATIENCE).until(() -> c.counter().total.get() > 40 << 20);
  }

  @Test
  void aLeaderWithoutItsMajorityNeitherReadsNorAcknowledges() throws IOException {
    Host a = start("a");
    start("b");
    await().atMost(PATIENCE).until(() -> confirms(a));

    stop("b");

    assertThat(propose(a, 1)).isIn("lost", "refused");
    assertThat(confirms(a)).isFalse();
    assertThat(a.group().holdsLease()).isFalse();
  }

  @Test
  void aLeaderHandsNothingToANodeThatIsLeaving() throws IOException {
    start("b").raft().resign();
    Host a = start("a");
    await().atMost(PATIENCE).until(() -> confirms(a));
    long term = a.group().servingTerm();

    a.raft().resign();

    assertThat(a.group().servingTerm()).isEqualTo(term);
  }

  @Test
  void nodesWithAnotherSecretOrClusterGetNothing() throws IOException {
    Host a = start("a");
    start("b");
    awaitServing(a);
    await().atMost(PATIENCE).until(() -> propose(a, 5).equals("applied"));

    for (List<String> credentials :
        List.of(List.of("cluster", "guess"), List.of("other", "secret"))) {
      Host c = start("c", credentials.get(0), credentials.get(1));
      await().during(Duration.ofSeconds(1)).until(() -> c.group().status().term() == 0);
      stop("c");
    }

    Host c = start("c");
    await().atMost(PATIENCE).until(() -> c.counter().total.get() >= 5);
  }
}
