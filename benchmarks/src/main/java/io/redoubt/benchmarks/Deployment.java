package io.redoubt.benchmarks;

import io.redoubt.it.harness.Child;
import java.util.List;

/** A running system. The interfaces within say which loads it can take. */
interface Deployment extends AutoCloseable {
  List<Child> processes();

  @Override
  void close();

  /** It speaks the Redis protocol. */
  interface OverResp extends Deployment {
    /** Where to send the load. */
    int respPort();

    /** Writes all of {@link Data}. */
    void fill();
  }

  /** It has an asynchronous Java client. */
  interface WithSdk extends Deployment {
    AsyncStore connect();
  }

  /** It elects a new leader when the old one fails. */
  interface WithLeader extends Deployment {
    /** Waits until the cluster is whole and calm, and returns the scene for one failure. */
    Scene prepareFailure();
  }

  /** A leader, and a client of another node whose writes depend on that leader. */
  interface Scene extends AutoCloseable {
    Child leader();

    /** Tries one write, and tells whether it was acknowledged. */
    boolean write();

    /** Disconnects, and starts the leader again if it is dead. */
    @Override
    void close();
  }
}
