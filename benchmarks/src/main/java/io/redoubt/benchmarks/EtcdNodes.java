package io.redoubt.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.maintenance.StatusResponse;
import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Three etcd members with default options, reached through jetcd. */
final class EtcdNodes implements Deployment.WithSdk, Deployment.WithLocks, Deployment.WithLeader {
  /**
   * A write that a follower passed to a dead leader hangs for seconds, long after the election. A
   * client that gives up this soon and tries again sees the shortest stall that etcd allows.
   */
  private static final long WRITE_PATIENCE_MILLIS = 100;

  private static final long STATUS_PATIENCE_MILLIS = 2000;

  private record Member(String name, String clientUrl, String peerUrl) {}

  private final Path program;
  private final Path run = Checkout.newRun("etcd");
  private final List<Member> members =
      Stream.of("e1", "e2", "e3").map(name -> new Member(name, newUrl(), newUrl())).toList();
  private final List<Child> processes = new ArrayList<>();

  EtcdNodes(Tools tools) {
    program = tools.etcd();
    members.forEach(member -> processes.add(start(member)));
  }

  private static String newUrl() {
    return "http://" + Ports.address(Ports.next());
  }

  private Child start(Member member) {
    String founders = members.stream().map(m -> m.name() + "=" + m.peerUrl()).collect(joining(","));
    List<String> command =
        List.of(
            program.toString(),
            "--name=" + member.name(),
            "--data-dir=" + run.resolve(member.name()),
            "--listen-client-urls=" + member.clientUrl(),
            "--advertise-client-urls=" + member.clientUrl(),
            "--listen-peer-urls=" + member.peerUrl(),
            "--initial-advertise-peer-urls=" + member.peerUrl(),
            "--initial-cluster=" + founders);
    return Child.start(command, Map.of("GOMEMLIMIT", "2GiB"), run.resolve(member.name() + ".log"));
  }

  /** Waits until every member answers and one of them leads, and returns its position. */
  private int awaitLeader() {
    return Poll.value("etcd to elect a leader", this::findLeader);
  }

  private Optional<Integer> findLeader() {
    processes.forEach(Child::checkAlive);
    List<Integer> leaders = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      String url = members.get(i).clientUrl();
      try (Client client = clientOf(i)) {
        CompletableFuture<StatusResponse> status = client.getMaintenanceClient().statusMember(url);
        if (!succeeds(status, STATUS_PATIENCE_MILLIS) || status.join().getLeader() == 0) {
          return Optional.empty();
        }
        if (status.join().getLeader() == status.join().getHeader().getMemberId()) {
          leaders.add(i);
        }
      }
    }
    return leaders.size() == 1 ? Optional.of(leaders.get(0)) : Optional.empty();
  }

  /** Goes straight to the leader, as Redoubt's SDK does. */
  @Override
  public AsyncStore connect() {
    return connectTo(awaitLeader());
  }

  @Override
  public LockClient connectForLocks() {
    return new EtcdLocks(clientOf(awaitLeader()));
  }

  private Client clientOf(int member) {
    return Client.builder().endpoints(members.get(member).clientUrl()).build();
  }

  private AsyncStore connectTo(int member) {
    Client client = clientOf(member);
    KV keys = client.getKVClient();
    return new AsyncStore() {
      @Override
      public CompletableFuture<?> set(byte[] key, byte[] value) {
        return keys.put(ByteSequence.from(key), ByteSequence.from(value));
      }

      @Override
      public CompletableFuture<Boolean> get(byte[] key) {
        return keys.get(ByteSequence.from(key)).thenApply(found -> found.getCount() > 0);
      }

      @Override
      public void close() {
        client.close();
      }
    };
  }

  @Override
  public Scene prepareFailure() {
    int leader = awaitLeader();
    AsyncStore store = connectTo((leader + 1) % members.size());
    return new Scene() {
      @Override
      public Child leader() {
        return processes.get(leader);
      }

      @Override
      public boolean write() {
        return succeeds(store.set(Data.KEY_BYTES.get(0), Data.VALUE_BYTES), WRITE_PATIENCE_MILLIS);
      }

      @Override
      public void close() {
        store.close();
        if (!leader().isAlive()) {
          processes.set(leader, start(members.get(leader)));
        }
        awaitLeader();
      }
    };
  }

  private static boolean succeeds(CompletableFuture<?> request, long millis) {
    return request.orTimeout(millis, MILLISECONDS).handle((r, failure) -> failure == null).join();
  }

  @Override
  public List<Child> processes() {
    return List.copyOf(processes);
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
    members.forEach(member -> Checkout.delete(run.resolve(member.name())));
  }
}
