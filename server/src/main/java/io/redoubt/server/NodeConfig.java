package io.redoubt.server;

import com.google.common.net.HostAndPort;
import io.redoubt.server.tls.Tls;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run one node.
 *
 * @param peers every founding node's peer address by id, this node's too; empty for a lone node
 * @param groups used only when the cluster is founded; 0 for as many as there are nodes
 * @param replicas of each group, at most the number of nodes; used only when the cluster is founded
 * @param settings cluster-wide settings such as {@code maxmemory}, as typed; each is applied when
 *     it differs from what this node last started with
 * @param password asked of clients, if any
 * @param clusterSecret asked of peers, if any
 * @param tls for every port; null for none
 * @param clusterMode whether to speak Redis Cluster, rather than look like one Redis
 * @param leaseReads false to confirm every read with a quorum
 * @param requestTimeout how long a command may wait for a leader
 * @param snapshotLogBytes a group takes a snapshot when its log has grown by this much
 */
public record NodeConfig(
    String id,
    Path directory,
    InetAddress bind,
    int respPort,
    int grpcPort,
    int peerPort,
    int httpPort,
    Advertised advertised,
    Map<String, HostAndPort> peers,
    int groups,
    int replicas,
    Map<String, String> settings,
    @Nullable String password,
    @Nullable String clusterSecret,
    @Nullable Tls tls,
    boolean clusterMode,
    boolean leaseReads,
    Duration requestTimeout,
    long snapshotLogBytes,
    int maxClients) {

  public static final Duration DEFAULT_REQUEST_TIMEOUT = Duration.ofSeconds(10);
  public static final long DEFAULT_SNAPSHOT_LOG_BYTES = 256L << 20;
  public static final int DEFAULT_MAX_CLIENTS = 10_000;

  /** Leaves out the secrets. */
  @Override
  public String toString() {
    return "NodeConfig[" + id + "]";
  }
}
