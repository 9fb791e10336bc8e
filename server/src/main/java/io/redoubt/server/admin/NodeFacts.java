package io.redoubt.server.admin;

import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * What INFO and CONFIG GET tell about how a node was started. It holds no secret.
 *
 * @param address where the node takes Redis clients
 */
public record NodeFacts(
    InetSocketAddress address,
    Path directory,
    int maxClients,
    long bufferBudgetBytes,
    boolean clusterMode) {
  /** The release of Redis whose behaviour clients may count on. */
  public static final String REDIS_VERSION = "7.2.4";
}
