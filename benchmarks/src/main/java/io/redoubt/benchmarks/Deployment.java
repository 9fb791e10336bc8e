package io.redoubt.benchmarks;

import com.google.common.collect.Iterators;
import io.redoubt.it.harness.Child;
import io.redoubt.it.harness.Resp;
import io.redoubt.it.harness.RespClient;
import java.util.List;
import java.util.stream.Stream;

/** A running system. The interfaces within say which loads it can take. */
interface Deployment extends AutoCloseable {
  List<Child> processes();

  @Override
  void close();

  /** It speaks the Redis protocol. */
  interface OverResp extends Deployment {
    int COMMANDS_PER_PIPELINE = 1000;

    /** Where to send the load. */
    int respPort();

    /** Writes all of {@link Data}. */
    void fill();

    /** The memory in use where the load goes, without garbage. */
    long liveBytes();

    /** What INFO calls {@code used_memory}. */
    default long usedMemory() {
      String field = "used_memory:";
      return call("INFO", "memory")
          .asText()
          .lines()
          .filter(line -> line.startsWith(field))
          .mapToLong(line -> Long.parseLong(line.substring(field.length())))
          .findFirst()
          .orElseThrow();
    }

    /** Runs a command that must succeed. */
    default Resp call(String... command) {
      try (RespClient client = RespClient.connect(respPort())) {
        return Data.sendAll(client, List.of(List.of(command))).get(0);
      }
    }

    /** Runs any number of commands, which must succeed. */
    default void send(Stream<List<String>> commands) {
      try (RespClient client = RespClient.connect(respPort())) {
        Iterators.partition(commands.iterator(), COMMANDS_PER_PIPELINE)
            .forEachRemaining(some -> Data.sendAll(client, some));
      }
    }
  }

  /** It has an asynchronous Java client. */
  interface WithSdk extends Deployment {
    AsyncStore connect();
  }

  /** Its Java client offers locks. */
  interface WithLocks extends Deployment {
    LockClient connectForLocks();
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
