package io.redoubt.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.netty.channel.EventLoopGroup;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.raft.transport.EventLoops;
import io.redoubt.raft.transport.PeerNetwork;
import io.redoubt.raft.transport.PeerTls;
import io.redoubt.server.admin.ClusterCommands;
import io.redoubt.server.admin.NodeCommands;
import io.redoubt.server.admin.NodeFacts;
import io.redoubt.server.backup.BackupService;
import io.redoubt.server.cluster.DataDirectory;
import io.redoubt.server.cluster.Member;
import io.redoubt.server.cluster.MemberOptions;
import io.redoubt.server.cluster.Settings;
import io.redoubt.server.cluster.StartupException;
import io.redoubt.server.cluster.Topology;
import io.redoubt.server.cluster.v1.Profile;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.grpc.GrpcServer;
import io.redoubt.server.grpc.MeteredLine;
import io.redoubt.server.grpc.StoreService;
import io.redoubt.server.http.Monitor;
import io.redoubt.server.pubsub.Broker;
import io.redoubt.server.pubsub.BrokerCommands;
import io.redoubt.server.pubsub.Subscriptions;
import io.redoubt.server.resp.RespOptions;
import io.redoubt.server.resp.RespServer;
import io.redoubt.server.shard.Line;
import io.redoubt.server.tls.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running node: its directory, its four ports, and its part in the cluster. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  private final NodeConfig config;
  private final GrpcServer grpc;
  private final Monitor monitor;
  private final Member member;
  private final Closer closer;

  private interface Binding<T> {
    T bind(InetSocketAddress address) throws IOException;
  }

  /**
   * Starts a node. For a new cluster it waits until all founders have started.
   *
   * @throws StartupException with one line for the operator
   */
  public static Node start(NodeConfig config) throws InterruptedException {
    Faults faults = new Faults();
    try {
      Node node = new Node(config, faults);
      faults.haltFromNowOn();
      return node;
    } catch (IOException e) {
      faults.throwIfAny();
      throw new StartupException(
          "Cannot start from " + config.directory() + ": " + Faults.describe(e), e);
    }
  }

  /** What this opens stays open if it throws, since the process then ends. */
  private Node(NodeConfig config, Faults faults) throws IOException, InterruptedException {
    this.config = config;
    closer = Closer.create();
    MemberOptions options = memberOptions();
    DataDirectory directory = new DataDirectory(config.directory(), config.id());
    closer.register(directory::close);

    Optional<Tls> tls = Optional.ofNullable(config.tls());
    tls.ifPresent(Tls::warnOfExpiry);
    // All ports first, so that a taken one is reported before any wait for peers.
    EventLoopGroup loops = RespServer.newEventLoops(EventLoops.defaultThreads());
    long bufferBytes = Runtime.getRuntime().maxMemory() / 6;
    RespOptions respOptions =
        new RespOptions(
            config.password(),
            config.maxClients(),
            bufferBytes,
            tls.map(Tls::sslContext).orElse(null));
    RespServer resp =
        listen("--port", config.respPort(), at -> RespServer.bind(at, loops, respOptions));
    grpc =
        listen(
            "--grpc-port",
            config.grpcPort(),
            at -> new GrpcServer(at, config.password(), tls.map(Tls::grpcContext).orElse(null)));
    String secret = Objects.requireNonNullElse(config.clusterSecret(), "");
    PeerTls peerTls = tls.map(Tls::forPeers).orElse(null);
    PeerNetwork network =
        listen(
            "--peer-port",
            config.peerPort(),
            at -> new PeerNetwork(config.id(), at, secret, peerTls));
    SSLContext https = tls.map(Tls::sslContext).orElse(null);
    monitor =
        listen("--http-port", config.httpPort(), at -> new Monitor(at, config.password(), https));
    closer.register(monitor::close);

    // Origins share the RESP threads, so most commands and replies need no hand-off to reach them.
    member = new Member(options, directory, network, loops::next, faults);
    NodeFacts facts =
        new NodeFacts(
            resp.address(),
            config.directory(),
            config.maxClients(),
            bufferBytes,
            config.clusterMode());
    Topology topology = config.clusterMode() ? member.watchTopology() : null;
    List<Command> nodeCommands =
        new ArrayList<>(new NodeCommands(member.admin(), facts, resp::statistics).rows());
    nodeCommands.addAll(ClusterCommands.rows(topology));
    Broker broker = startBroker(resp.subscriptions());
    nodeCommands.addAll(new BrokerCommands(broker).rows());
    // One each, so that clients who use up their budget take nothing from peers.
    Function<IntFunction<@Nullable Line>, StoreService> service =
        replicas ->
            new StoreService(
                config.id(), member.store(), member.admin(), nodeCommands, replicas, broker);
    member.serveToPeers(service.apply(member::connectTo).bindService());
    grpc.serve(
        service.apply(MeteredLine.around(member::connectTo, member.admin().activity())),
        new BackupService(member.store(), member::backupsOf));
    monitor.serve(member, resp::statistics, config.directory());
    resp.serve(member.store(), member.admin(), nodeCommands, topology);

    // Closed in reverse. Peers are served to the last, so that leaders can hand over.
    closer.register(network::close);
    closer.register(member::close);
    closer.register(broker::close);
    closer.register(grpc::close);
    closer.register(resp::close);
  }

  private Broker startBroker(Subscriptions subscriptions) {
    List<String> members =
        member.admin().map().getMembersList().stream().map(ClusterMap.Member::getId).toList();
    Broker broker = new Broker(config.id(), members, member::channelTo, subscriptions);
    member.serveToPeers(broker.bindService());
    member.onPublished(group -> (messages, term) -> broker.publishLogged(group, term, messages));
    return broker;
  }

  private <T> T listen(String option, int port, Binding<T> binding) {
    try {
      return binding.bind(new InetSocketAddress(config.bind(), port));
    } catch (IOException e) {
      String reason = String.valueOf(Throwables.getRootCause(e).getMessage());
      throw new StartupException(
          "Cannot listen on %s: %s"
              .formatted(
                  address(boundHost(), port),
                  reason.contains("in use")
                      ? "the port is in use; stop its user, or give another " + option
                      : reason),
          e);
    }
  }

  private MemberOptions memberOptions() {
    Map<String, HostAndPort> peers =
        config.peers().isEmpty()
            ? Map.of(config.id(), HostAndPort.fromParts(boundHost(), config.peerPort()))
            : config.peers();
    HostAndPort peerAddress = requireNonNull(peers.get(config.id()));
    Profile.Builder profile =
        Profile.newBuilder()
            .setMember(
                ClusterMap.Member.newBuilder()
                    .setId(config.id())
                    .setRespAddress(address(peerAddress.getHost(), config.respPort()))
                    .setGrpcAddress(address(peerAddress.getHost(), config.grpcPort())))
            .setPeerAddress(peerAddress.toString())
            .setHeapBytes(Runtime.getRuntime().maxMemory());
    config.advertised().addTo(profile.getMemberBuilder());
    try {
      profile.putAllSettings(Settings.parse(config.settings()));
    } catch (CommandException e) {
      throw new StartupException(
          "An option is not valid "
              + String.valueOf(e.getMessage()).replace("ERR CONFIG SET failed ", ""),
          e);
    }
    return new MemberOptions(
        profile.build(),
        peers,
        !config.peers().isEmpty(),
        config.groups(),
        config.replicas(),
        config.leaseReads(),
        config.snapshotLogBytes(),
        config.requestTimeout());
  }

  private String boundHost() {
    return InetAddresses.toAddrString(config.bind());
  }

  private static String address(String host, int port) {
    return HostAndPort.fromParts(host, port).toString();
  }

  /** Waits until every group has a leader. */
  public void awaitReady() throws InterruptedException {
    member.awaitLeaders();
    grpc.setServing(true);
    monitor.started();
    LOG.info(
        "Node {} is ready: Redis protocol on {}, gRPC on {}, HTTP on {}",
        config.id(),
        address(boundHost(), config.respPort()),
        address(boundHost(), config.grpcPort()),
        address(boundHost(), config.httpPort()));
  }

  @Override
  public void close() {
    monitor.stopping();
    grpc.setServing(false);
    member.resign();
    try {
      closer.close();
      LOG.info("Node {} has stopped", config.id());
    } catch (IOException e) {
      LOG.warn("Node {} did not stop cleanly", config.id(), e);
    }
  }
}
