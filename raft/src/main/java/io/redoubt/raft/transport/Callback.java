package io.redoubt.raft.transport;

/** Hears how a call to a peer ended: exactly one method runs, once, and never inside the call. */
public interface Callback {
  /** Runs on the I/O thread. */
  void answered(Frame response);

  void failed(boolean timedOut);
}
