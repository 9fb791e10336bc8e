package io.redoubt.raft.transport;

/** The streams to a peer. Each keeps its order, and none waits behind another. */
public enum Traffic {
  /** Heartbeats, votes and pings. */
  CONTROL,
  ENTRIES,
  SNAPSHOTS
}
