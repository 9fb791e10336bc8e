package io.redoubt.server;

import io.redoubt.server.cluster.StartupException;

/** One running node. */
public final class Node implements AutoCloseable {
  private Node() {}

  @SuppressWarnings("DoNotCallSuggester")
  public static Node start(NodeConfig config) {
    throw new StartupException("this build cannot run node " + config.id());
  }

  public void awaitReady() throws InterruptedException {}

  @Override
  public void close() {}
}
