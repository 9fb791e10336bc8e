package io.redoubt.it.lock;

import io.redoubt.it.harness.Checkout;
import io.redoubt.it.harness.Cluster;
import io.redoubt.it.harness.Poll;
import io.redoubt.it.lock.LockChecker.Violation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Client processes that all want the same locks, and the history that they record. */
final class Contest implements AutoCloseable {
  private static final int WRITES_THAT_SHOW_PROGRESS = 5;

  private final Cluster cluster;
  private final List<ClientProcess> clients;

  Contest(Cluster cluster, int size, List<String> locks) {
    Path run = Checkout.newRun("contest");
    this.cluster = cluster;
    this.clients =
        IntStream.rangeClosed(1, size)
            .mapToObj(i -> new ClientProcess(run.resolve("c" + i), cluster.newRoute(), locks))
            .toList();
  }

  List<ClientProcess> clients() {
    return clients;
  }

  /** Waits until every client has written under the lock several times more. */
  void awaitProgress(String lock) {
    awaitProgress(lock, clients);
  }

  void awaitProgressWithout(ClientProcess absent, String lock) {
    awaitProgress(lock, clients.stream().filter(client -> !client.equals(absent)).toList());
  }

  private static void awaitProgress(String lock, List<ClientProcess> clients) {
    long[] before = clients.stream().mapToLong(c -> c.acknowledgedWrites(lock)).toArray();
    for (int i = 0; i < before.length; i++) {
      ClientProcess client = clients.get(i);
      long goal = before[i] + WRITES_THAT_SHOW_PROGRESS;
      Poll.until(client + " to write under " + lock, () -> client.acknowledgedWrites(lock) >= goal);
    }
  }

  void finish() {
    clients.forEach(ClientProcess::finish);
  }

  List<Hold> history(String lock) {
    return clients.stream().flatMap(client -> client.holds(lock).stream()).toList();
  }

  /** Call after {@link #finish}. */
  List<Violation> violations(String lock) {
    return LockChecker.check(history(lock), cluster.leaderOf(0).call("GET", lock).asLong());
  }

  @Override
  public void close() {
    clients.forEach(ClientProcess::close);
  }
}
