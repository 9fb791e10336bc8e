package io.redoubt.benchmarks;

import static java.util.stream.Collectors.joining;

import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.harness.Ports;
import io.redoubt.it.harness.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.ExponentialBackoffRetry;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.common.X509Exception;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;

/** Three ZooKeeper servers, each in a JVM of its own, reached through Curator. */
final class ZooKeeperNodes implements Deployment.WithLocks {
  /** The timings have no defaults. These are the ones that ZooKeeper's manual suggests. */
  private static final String CONFIGURATION =
      """
      tickTime=2000
      initLimit=10
      syncLimit=5
      forceSync=yes
      admin.enableServer=false
      dataDir=%s
      %s
      """;

  private record Member(int id, int clientPort, int quorumPort, int electionPort) {
    String line() {
      return "server.%d=%s:%d;%s"
          .formatted(id, Ports.address(quorumPort), electionPort, Ports.address(clientPort));
    }

    /** What the server says of itself, or nothing while it does not listen. */
    String status() {
      try {
        return FourLetterWordMain.send4LetterWord(Ports.HOST, clientPort, "srvr");
      } catch (IOException | X509Exception notYet) {
        return "";
      }
    }
  }

  private final Path run = Checkout.newRun("zookeeper");
  private final List<Member> members =
      IntStream.rangeClosed(1, 3)
          .mapToObj(id -> new Member(id, Ports.next(), Ports.next(), Ports.next()))
          .toList();
  private final List<Child> processes;

  ZooKeeperNodes(Tools tools) {
    tools.noteLibraries(QuorumPeerMain.class, InterProcessMutex.class);
    processes = members.stream().map(this::start).toList();
  }

  private Child start(Member member) {
    List<String> command =
        List.of(
            Programs.ofJdk("java"),
            "-Xmx2g",
            "-cp",
            System.getProperty("java.class.path"),
            QuorumPeerMain.class.getName(),
            configure(member).toString());
    return Child.start(command, Map.of(), run.resolve(member.id() + ".log"));
  }

  private Path configure(Member member) {
    String ensemble = members.stream().map(Member::line).collect(joining("\n"));
    try {
      Path data = Files.createDirectory(dataOf(member));
      Files.writeString(data.resolve("myid"), "" + member.id());
      return Files.writeString(data.resolve("zoo.cfg"), CONFIGURATION.formatted(data, ensemble));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path dataOf(Member member) {
    return run.resolve("" + member.id());
  }

  /** Empty until every server has joined. */
  private Optional<Member> findLeader() {
    processes.forEach(Child::checkAlive);
    if (!members.stream().allMatch(member -> member.status().contains("Mode: "))) {
      return Optional.empty();
    }
    return members.stream().filter(member -> member.status().contains("Mode: leader")).findAny();
  }

  /** One session, at the leader, which spares each write a hop. */
  @Override
  public LockClient connectForLocks() {
    Member leader = Poll.value("ZooKeeper to elect a leader", this::findLeader);
    CuratorFramework client =
        CuratorFrameworkFactory.builder()
            .connectString(Ports.address(leader.clientPort()))
            .ensembleTracker(false)
            .retryPolicy(new ExponentialBackoffRetry(1000, 3))
            .build();
    client.start();
    return new LockClient() {
      @Override
      public Mutex mutex(String name) {
        InterProcessMutex lock = new InterProcessMutex(client, "/" + name);
        return work -> {
          lock.acquire();
          try {
            work.run();
          } finally {
            lock.release();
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
  public List<Child> processes() {
    return processes;
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
    members.forEach(member -> Checkout.delete(dataOf(member)));
  }
}
