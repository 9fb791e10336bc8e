package io.redoubt.server.cli;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.redoubt.server.Advertised;
import io.redoubt.server.NodeConfig;
import io.redoubt.server.cluster.StartupException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code redoubt server}, and the checks that concern more than one of them. */
final class ServerOptions {
  static final String LOOPBACK = "127.0.0.1";
  static final int DEFAULT_PORT = 6379;
  static final int GRPC_PORT_OFFSET = 1000;
  static final int PEER_PORT_OFFSET = 2000;
  static final int HTTP_PORT_OFFSET = 3000;

  @Option(
      names = "--id",
      paramLabel = "ID",
      converter = Values.Id.class,
      description = "This node's name (default: n1).")
  String id = "n1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      converter = Values.Port.class,
      description = "For Redis clients (default: 6379).")
  int port = DEFAULT_PORT;

  @Option(
      names = "--grpc-port",
      paramLabel = "PORT",
      converter = Values.Port.class,
      description = "For the SDK and gRPC clients (default: port + 1000).")
  @Nullable Integer grpcPort;

  @Option(
      names = "--peer-port",
      paramLabel = "PORT",
      converter = Values.Port.class,
      description = "For other nodes (default: this node's port in --peers, or port + 2000).")
  @Nullable Integer peerPort;

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      converter = Values.Port.class,
      description = "For probes, metrics and the status page (default: port + 3000).")
  @Nullable Integer httpPort;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      converter = Values.Location.class,
      description = "Where the data is kept (default: ./redoubt-data).")
  Path directory = Path.of("redoubt-data");

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      converter = Values.Interface.class,
      description =
          "Where to listen (default: 127.0.0.1). Any address but loopback needs --requirepass and --cluster-secret.")
  InetAddress bind = InetAddresses.forString(LOOPBACK);

  @Option(
      names = "--advertise-resp",
      paramLabel = "HOST:PORT",
      converter = Values.Address.class,
      description =
          "Where cluster mode sends Redis clients (default: this node's host in --peers).")
  @Nullable HostAndPort advertisedResp;

  @Option(
      names = "--advertise-grpc",
      paramLabel = "HOST:PORT",
      converter = Values.Address.class,
      description = "A second gRPC address, for clients outside the nodes' network.")
  @Nullable HostAndPort advertisedGrpc;

  @Option(
      names = "--peers",
      paramLabel = "LIST",
      converter = Values.PeerList.class,
      description = "Every founding node as ID=HOST:PEER-PORT, with commas between them.")
  Values.Peers peers = new Values.Peers(Map.of());

  @Option(
      names = "--groups",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "Raft groups of a new cluster, 1 to 64 (default: one for each node).")
  int groups;

  @Option(
      names = "--replicas",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "Replicas of each group of a new cluster (default: 3, or every node if fewer).")
  int replicas = 3;

  @Option(
      names = "--requirepass",
      paramLabel = "PASSWORD",
      description = "The password that clients must give.")
  @Nullable String password;

  @Option(
      names = "--cluster-secret",
      paramLabel = "SECRET",
      description = "The secret that the nodes share.")
  @Nullable String clusterSecret;

  @Mixin TlsOptions tls = new TlsOptions();

  @Option(
      names = "--cluster-enabled",
      arity = "1",
      paramLabel = "yes|no",
      converter = Connection.Switch.class,
      description =
          "Speak Redis Cluster, so that cluster clients go straight to leaders (default: no).")
  boolean clusterMode;

  @Option(
      names = "--read-mode",
      paramLabel = "MODE",
      converter = Values.ReadModeName.class,
      description = "lease (default), or quorum to trust no clock.")
  Values.ReadMode readMode = Values.ReadMode.LEASE;

  @Option(
      names = "--request-timeout",
      paramLabel = "TIME",
      converter = Values.Timeout.class,
      description = "How long a command may wait for a leader (default: 10s).")
  Duration requestTimeout = NodeConfig.DEFAULT_REQUEST_TIMEOUT;

  @Option(
      names = "--snapshot-log-size",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "Snapshot a group when its log has grown by this much (default: 256mb).")
  long snapshotLogBytes = NodeConfig.DEFAULT_SNAPSHOT_LOG_BYTES;

  @Option(
      names = "--maxclients",
      paramLabel = "N",
      converter = Values.Positive.class,
      description = "The most Redis connections to this node (default: 10000).")
  int maxClients = NodeConfig.DEFAULT_MAX_CLIENTS;

  @Option(
      names = "--maxmemory",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The cluster's memory limit (default: a safe share of the heap).")
  @Nullable Long maxMemory;

  @Option(
      names = "--maxmemory-policy",
      paramLabel = "POLICY",
      description = "What to evict when memory is full, such as allkeys-lru (default: noeviction).")
  @Nullable String maxMemoryPolicy;

  @Option(
      names = "--notify-keyspace-events",
      paramLabel = "LETTERS",
      description = "Which keyspace notifications to publish, such as KEA (default: none).")
  @Nullable String keyspaceEvents;

  @Option(
      names = "--proto-max-bulk-len",
      paramLabel = "SIZE",
      converter = Values.Size.class,
      description = "The longest string in a new cluster (default: 512mb).")
  @Nullable Long maxBulkLength;

  @Option(
      names = "--slowlog-log-slower-than",
      paramLabel = "MICROS",
      description = "What SLOWLOG counts as slow; -1 for nothing (default: 10000).")
  @Nullable String slowerThan;

  @Option(
      names = "--slowlog-max-len",
      paramLabel = "N",
      description = "How many entries each node's SLOWLOG keeps (default: 128).")
  @Nullable String slowLogLength;

  @Option(
      names = "--loglevel",
      paramLabel = "LEVEL",
      converter = Values.LogLevelName.class,
      description = "debug, verbose, notice (default) or warning.")
  LogLevel logLevel = LogLevel.NOTICE;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      converter = Values.Location.class,
      description = "A file of 'name value' lines, such as 'port 6380'.")
  @Nullable Path configFile;

  NodeConfig toConfig() {
    HostAndPort own = peers.byId().get(id);
    if (own == null && !peers.byId().isEmpty()) {
      throw new StartupException("--id " + id + " is not among --peers " + peers.byId().keySet());
    }
    if (snapshotLogBytes == 0) {
      throw new StartupException("--snapshot-log-size must be more than 0");
    }
    int grpc = grpcPort != null ? grpcPort : portAbove(GRPC_PORT_OFFSET, "--grpc-port");
    int peer = peerPort(own);
    int http = httpPort != null ? httpPort : portAbove(HTTP_PORT_OFFSET, "--http-port");
    if (IntStream.of(port, grpc, peer, http).distinct().count() < 4) {
      throw new StartupException(
          "--port (%d), --grpc-port (%d), --peer-port (%d) and --http-port (%d) must differ"
              .formatted(port, grpc, peer, http));
    }
    if (!bind.isLoopbackAddress()
        && (Strings.isNullOrEmpty(password) || Strings.isNullOrEmpty(clusterSecret))) {
      throw new StartupException(
          "--bind %s opens the node to the network, so it needs both --requirepass and --cluster-secret"
              .formatted(InetAddresses.toAddrString(bind)));
    }
    return new NodeConfig(
        id,
        directory,
        bind,
        port,
        grpc,
        peer,
        http,
        new Advertised(advertisedResp, advertisedGrpc),
        peers.byId(),
        groups,
        replicas,
        clusterSettings(),
        Strings.emptyToNull(password),
        Strings.emptyToNull(clusterSecret),
        tls.load(peers.byId().size() > 1),
        clusterMode,
        readMode == Values.ReadMode.LEASE,
        requestTimeout,
        snapshotLogBytes,
        maxClients);
  }

  private int peerPort(@Nullable HostAndPort listed) {
    if (peerPort != null) {
      return peerPort;
    }
    return listed != null ? listed.getPort() : portAbove(PEER_PORT_OFFSET, "--peer-port");
  }

  private int portAbove(int offset, String option) {
    if (port + offset > Values.MAX_PORT) {
      throw new StartupException(
          "--port %d + %d is not a port; choose a lower one, or give %s"
              .formatted(port, offset, option));
    }
    return port + offset;
  }

  private Map<String, String> clusterSettings() {
    Map<String, String> settings = new TreeMap<>();
    if (maxMemory != null) {
      settings.put("maxmemory", maxMemory.toString());
    }
    if (maxMemoryPolicy != null) {
      settings.put("maxmemory-policy", maxMemoryPolicy);
    }
    if (keyspaceEvents != null) {
      settings.put("notify-keyspace-events", keyspaceEvents);
    }
    if (maxBulkLength != null) {
      settings.put("proto-max-bulk-len", maxBulkLength.toString());
    }
    if (slowerThan != null) {
      settings.put("slowlog-log-slower-than", slowerThan);
    }
    if (slowLogLength != null) {
      settings.put("slowlog-max-len", slowLogLength);
    }
    return settings;
  }
}
