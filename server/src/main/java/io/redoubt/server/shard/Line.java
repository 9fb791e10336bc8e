package io.redoubt.server.shard;

import io.redoubt.proto.origin.Link;

/** One connection's way to this node's replica of a group. Any thread may call it. */
public interface Line extends Link {
  /** The connection has closed, so whoever listened through it has gone. */
  void close();
}
