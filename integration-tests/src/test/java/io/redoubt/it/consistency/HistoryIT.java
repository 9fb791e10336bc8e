package io.redoubt.it.consistency;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.redoubt.client.Redoubt;
import io.redoubt.it.consistency.Command.Kind;
import io.redoubt.it.consistency.Nemesis.Fault;
import io.redoubt.it.consistency.Operation.Outcome;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.FaultPlan;
import io.redoubt.it.harness.Patiently;
import io.redoubt.it.harness.Poll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Records what concurrent clients see while nodes are killed, frozen and parted, and checks it. */
class HistoryIT {
  private static final Duration DURATION = FaultPlan.duration(50);
  private static final int CLIENTS_PER_NODE = 2;
  private static final int SDK_CLIENTS = 2;
  private static final int ENOUGH_OPERATIONS = 10_000;
  private static final int ENOUGH_OF_A_KIND = 5;

  /** Quorum reads differ little from the default, so they get each fault just once. */
  static Stream<Arguments> runs() {
    return FaultPlan.seeds()
        .boxed()
        .flatMap(
            seed ->
                Stream.of(
                    Arguments.of("lease", DURATION, seed),
                    Arguments.of("quorum", Duration.ZERO, seed)));
  }

  @ParameterizedTest(name = "{0} reads, seed {2}")
  @MethodSource("runs")
  void promisesHoldUnderFaults(String readMode, Duration duration, long seed) throws IOException {
    System.out.printf("Faults with %s reads and seed %d%n", readMode, seed);
    try (Cluster cluster =
            Cluster.builder()
                .partitionable()
                .options(Replicas.CONSTANT_SNAPSHOTS)
                .options("--read-mode", readMode)
                .options("--request-timeout", Nemesis.REQUEST_TIMEOUT.toSeconds() + "s")
                .start();
        Workload workload = new Workload("faults", seed, cluster.node(0))) {
      addClients(workload, cluster, Nemesis.REQUEST_TIMEOUT);
      Nemesis nemesis = new Nemesis(cluster, workload, seed);
      List<Fault> faults = nemesis.run(duration);
      List<Operation> history = workload.finish(cluster.node(0).port());

      Map<Outcome, Long> outcomes =
          history.stream().collect(groupingBy(Operation::outcome, counting()));
      System.out.printf(
          "%d faults, %d snapshot installs, %s%n", faults.size(), nemesis.installs(), outcomes);
      assertNoAnomaly(history, cluster);
      Replicas.assertEqualDigests(cluster);

      assertThat(faults).contains(Fault.values());
      assertThat(nemesis.installs()).as("snapshot installs").isPositive();
      assertThat(outcomes).containsKeys(Outcome.NOT_APPLIED, Outcome.UNKNOWN);
      assertDidWork(history, cluster);
    }
  }

  @Test
  void withoutFaultsEveryCommandSucceeds() throws IOException {
    try (Cluster cluster = Cluster.builder().options(Replicas.CONSTANT_SNAPSHOTS).start();
        Workload workload = new Workload("calm", 1, cluster.node(0))) {
      addClients(workload, cluster, Poll.PATIENCE);
      workload.awaitProgress(2 * ENOUGH_OPERATIONS);
      List<Operation> history = workload.finish(cluster.node(0).port());

      assertNoAnomaly(history, cluster);
      assertThat(history.stream().filter(o -> o.reply().isError()).limit(10)).isEmpty();
      Replicas.assertEqualDigests(cluster);
      assertDidWork(history, cluster);
    }
  }

  /** The SDK's clients give up after {@code timeout}. */
  private static void addClients(Workload workload, Cluster cluster, Duration timeout) {
    Redoubt.Builder sdk = Redoubt.builder().seeds(cluster.grpcAddresses()).timeout(timeout);
    workload.addWatcher(new SdkClient("sdk watcher", Patiently.connect(sdk)));
    workload.addConsumer(new SdkClient("sdk consumer", Patiently.connect(sdk)));
    for (int i = 1; i <= SDK_CLIENTS; i++) {
      workload.add(new SdkClient("sdk #" + i, Patiently.connect(sdk)));
    }
    for (ClusterNode node : cluster.nodes()) {
      workload.addWatcher(new SocketClient(node.port()));
      workload.addConsumer(new SocketClient(node.port()));
      for (int i = 0; i < CLIENTS_PER_NODE; i++) {
        workload.add(new SocketClient(node.port()));
      }
    }
  }

  private static void assertNoAnomaly(List<Operation> history, Cluster cluster) throws IOException {
    List<Anomaly> anomalies = Checker.check(history);
    Path file = cluster.node(0).directory().resolveSibling("history.txt");
    if (!anomalies.isEmpty()) {
      Files.write(file, history.stream().map(Operation::toString).toList());
    }
    assertThat(anomalies.stream().limit(10))
        .as("the first of %d anomalies in %s", anomalies.size(), file)
        .isEmpty();
  }

  private static void assertDidWork(List<Operation> history, Cluster cluster) {
    assertThat(history.stream().filter(Operation::isAcknowledged).count())
        .isGreaterThan(ENOUGH_OPERATIONS);
    for (String route : List.of("resp", "sdk")) {
      assertDidEverything(route, history);
    }
    for (ClusterNode node : cluster.nodes()) {
      for (int group = 0; group < cluster.groups(); group++) {
        assertThat(Replicas.of(node, group).getFirstLogIndex())
            .as("start of the log of g%d on %s", group, node)
            .isGreaterThan(1);
      }
    }
  }

  /** A pop or move counts only if it began before its element was sent, and so had to wait. */
  private static void assertDidEverything(String route, List<Operation> history) {
    Map<String, Long> pushNanos =
        history.stream()
            .filter(operation -> operation.kind() == Kind.PUSH)
            .collect(toMap(push -> push.command().token(), Operation::startNanos));
    Multiset<Kind> done = EnumMultiset.create(Kind.class);
    int aborted = 0;
    for (Operation operation : history) {
      if (operation.lane().startsWith(route)) {
        boolean counts =
            switch (operation.kind()) {
              case POP, MOVE ->
                  operation
                      .element()
                      .filter(e -> pushNanos.get(e) > operation.startNanos())
                      .isPresent();
              default -> operation.isAcknowledged();
            };
        done.add(operation.kind(), counts ? 1 : 0);
        aborted += operation.outcome() == Outcome.ABORTED ? 1 : 0;
      }
    }
    System.out.printf("Through %s: %s, and %d aborted%n", route, done, aborted);
    for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.READ_QUEUE))) {
      assertThat(done.count(kind))
          .as("%s through %s", kind, route)
          .isGreaterThanOrEqualTo(ENOUGH_OF_A_KIND);
    }
    assertThat(aborted).as("aborted through " + route).isGreaterThanOrEqualTo(ENOUGH_OF_A_KIND);
  }
}
