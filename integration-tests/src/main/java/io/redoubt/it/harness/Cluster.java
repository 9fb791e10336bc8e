package io.redoubt.it.harness;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.redoubt.proto.slot.SlotMap;
import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapRequest;
import io.redoubt.proto.v1.GetNodeStatusResponse.Replica;
import io.redoubt.proto.wire.Bytes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Redoubt nodes as real processes, started through {@code bin/redoubt}. Closing the cluster kills
 * them and deletes their data; their logs stay under {@link Checkout#runs}.
 */
public final class Cluster implements AutoCloseable {
  static final String PASSWORD_VARIABLE = "REDOUBT_REQUIREPASS";

  static final String CA_VARIABLE = "REDOUBT_TLS_CA_CERT_FILE";

  private final List<ClusterNode> nodes;
  private final @Nullable Network network;
  private final ClusterMap map;
  private final SlotMap slots;

  private Cluster(List<ClusterNode> nodes, @Nullable Network network) {
    this.network = network;
    this.nodes = List.copyOf(nodes);
    nodes.forEach(ClusterNode::start);
    this.map = Poll.value("the cluster to form", () -> fetchMap(nodes));
    this.slots = new SlotMap(map);
  }

  /** Three nodes with default options, and small JVMs that start quickly. */
  public static Builder builder() {
    return new Builder();
  }

  public List<ClusterNode> nodes() {
    return nodes;
  }

  /** Counts from 0. */
  public ClusterNode node(int index) {
    return nodes.get(index);
  }

  public List<ClusterNode> nodesOtherThan(ClusterNode node) {
    return nodes.stream().filter(other -> !other.equals(node)).toList();
  }

  /** Seed addresses for the SDK. */
  public String[] grpcAddresses() {
    return nodes.stream().map(ClusterNode::grpcAddress).toArray(String[]::new);
  }

  /** The links between the nodes. Needs {@link Builder#partitionable}. */
  public Network network() {
    return requireNonNull(network, "the cluster is not partitionable");
  }

  /** A way to the nodes for one client. Needs {@link Builder#partitionable}. */
  public Route newRoute() {
    checkState(network != null, "a client would find the nodes at their advertised addresses");
    return new Route(nodes);
  }

  public int groups() {
    return map.getGroupsCount();
  }

  public int groupOf(String key) {
    return slots.groupOf(Slots.of(Bytes.utf8(key)));
  }

  /** A hash tag, braces included, that puts any key that starts with it in the group. */
  public String tagOf(int group) {
    return IntStream.range(0, Slots.COUNT)
        .mapToObj(number -> "{" + number + "}")
        .filter(tag -> groupOf(tag) == group)
        .findFirst()
        .orElseThrow();
  }

  /** Waits until a node that is up serves the group. */
  public ClusterNode leaderOf(int group) {
    return leaderOf("g" + group);
  }

  /** The same by name: {@code g0}, {@code g1} and so on, or {@code meta}. */
  public ClusterNode leaderOf(String group) {
    return Poll.value("a leader of " + group, () -> findLeader(group));
  }

  /** Waits until each group has a leader, and each node that is up knows of one. */
  public void awaitReady() {
    for (ClusterNode node : nodes) {
      Poll.until(node + " to know its leaders", () -> !node.isUp() || knowsLeaders(node));
    }
    leaderOf("meta");
    IntStream.range(0, groups()).forEach(this::leaderOf);
  }

  /** Waits until each group is led by its preferred node, after which leaders stay put. */
  public void awaitPreferredLeaders() {
    for (int i = 0; i < groups(); i++) {
      int group = i;
      String preferred = map.getGroups(group).getReplicas(0);
      Poll.until(preferred + " to lead g" + group, () -> leaderOf(group).id().equals(preferred));
    }
  }

  @Override
  public void close() {
    tearDown(nodes, network);
  }

  private static void tearDown(List<ClusterNode> nodes, @Nullable Network network) {
    nodes.forEach(ClusterNode::wipe);
    if (network != null) {
      network.close();
    }
  }

  /** A deposed leader may not know it yet, so the highest term wins. */
  private Optional<ClusterNode> findLeader(String group) {
    Map<ClusterNode, Long> terms = new HashMap<>();
    for (ClusterNode node : nodes) {
      node.replica(group).filter(Replica::getServing).ifPresent(r -> terms.put(node, r.getTerm()));
    }
    return terms.keySet().stream().max(Comparator.comparing(terms::get));
  }

  private boolean knowsLeaders(ClusterNode node) {
    long dataReplicas =
        map.getGroupsList().stream().filter(g -> g.getReplicasList().contains(node.id())).count();
    return node.status()
        .map(status -> status.getReplicasList())
        .filter(replicas -> replicas.size() >= dataReplicas)
        .filter(replicas -> replicas.stream().noneMatch(r -> r.getLeader().isEmpty()))
        .isPresent();
  }

  private static Optional<ClusterMap> fetchMap(List<ClusterNode> nodes) {
    nodes.forEach(node -> node.process().checkAlive());
    return nodes
        .get(0)
        .ask(store -> store.getClusterMap(GetClusterMapRequest.getDefaultInstance()).getMap())
        .filter(map -> map.getGroupsCount() > 0);
  }

  /** Collects what all nodes share. */
  public static final class Builder {
    private final List<String> options = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private int size = 3;
    private boolean partitionable;
    private boolean fakeClocks;

    private Builder() {
      javaOptions("-Xms64m -Xmx512m -XX:TieredStopAtLevel=1");
    }

    public Builder nodes(int count) {
      size = count;
      return this;
    }

    public Builder groups(int count) {
      return options("--groups", Integer.toString(count));
    }

    /** Adds options of {@code redoubt server}, such as {@code "--read-mode", "quorum"}. */
    public Builder options(String... more) {
      options.addAll(List.of(more));
      return this;
    }

    /** Puts relays between the nodes. An SDK client then needs every node as a seed. */
    public Builder partitionable() {
      partitionable = true;
      return this;
    }

    /** Gives each node a {@link ClusterNode#clock}. See {@link FakeClock#isInstalled}. */
    public Builder fakeClocks() {
      fakeClocks = true;
      return this;
    }

    public Builder password(String password) {
      return environment(PASSWORD_VARIABLE, password);
    }

    /** Turns TLS on with fresh certificates for loopback. See {@link ClusterNode#caFile}. */
    public Builder tls() {
      Path secrets = Checkout.newRun("secrets");
      Child.run(Checkout.launcher().toString(), "secrets", secrets.toString());
      return tls(secrets);
    }

    /** The same with the certificates that {@code redoubt secrets} has written to a directory. */
    public Builder tls(Path secrets) {
      return environment("REDOUBT_TLS_CERT_FILE", secrets.resolve("node.crt").toString())
          .environment("REDOUBT_TLS_KEY_FILE", secrets.resolve("node.key").toString())
          .environment(CA_VARIABLE, secrets.resolve("ca.crt").toString());
    }

    /** Replaces {@code JAVA_OPTS}. */
    public Builder javaOptions(String javaOptions) {
      return environment("JAVA_OPTS", javaOptions);
    }

    public Builder environment(String variable, String value) {
      environment.put(variable, value);
      return this;
    }

    /** Starts the nodes and waits until the cluster is ready. */
    public Cluster start() {
      Network network = partitionable ? new Network() : null;
      List<ClusterNode> nodes = layOut(Checkout.newRun("cluster"), network);
      try {
        Cluster cluster = new Cluster(nodes, network);
        cluster.awaitReady();
        return cluster;
      } catch (RuntimeException e) {
        tearDown(nodes, network);
        throw e;
      }
    }

    private List<ClusterNode> layOut(Path run, @Nullable Network network) {
      List<Integer> peerPorts = Stream.generate(Ports::next).limit(size).toList();
      List<ClusterNode> nodes = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        String id = idOf(i);
        List<String> all = new ArrayList<>(List.of("--peers", peersOf(id, peerPorts, network)));
        all.addAll(options);
        FakeClock clock = fakeClocks ? new FakeClock(run.resolve(id + ".clock")) : null;
        nodes.add(new ClusterNode(id, run, peerPorts.get(i), all, environment, clock));
      }
      return nodes;
    }

    private static String peersOf(String id, List<Integer> ports, @Nullable Network network) {
      StringJoiner peers = new StringJoiner(",");
      for (int i = 0; i < ports.size(); i++) {
        int port = ports.get(i);
        String address = network == null ? Ports.address(port) : network.address(id, idOf(i), port);
        peers.add(idOf(i) + "=" + address);
      }
      return peers.toString();
    }

    private static String idOf(int index) {
      return "n" + (index + 1);
    }
  }
}
