package io.redoubt.it.consistency;

import com.google.common.collect.Lists;
import io.redoubt.it.harness.ClusterNode;
import io.redoubt.it.harness.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;

/** Concurrent clients, and the history that they record. One thread controls it. */
final class Workload implements AutoCloseable {
  /** Together these bound the history's size. */
  private static final Duration THINKING_TIME = Duration.ofMillis(4);

  private static final int MAX_BURSTS_PER_CLIENT = 50_000;

  private final Commands commands;
  private final List<Operation> history = Collections.synchronizedList(new ArrayList<>());
  private final LongAdder acknowledged = new LongAdder();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<?>> running = new ArrayList<>();
  private volatile boolean stopping;

  /** The keys start with {@code name}, so that workloads can share a cluster. */
  Workload(String name, long seed, ClusterNode anyNode) {
    // Loaded only once: EVALSHA must find it through every node, after any fault.
    Poll.until(
        "the script to load",
        () -> !anyNode.call("SCRIPT", "LOAD", Command.APPEND_SOURCE).isError());
    commands = new Commands(name, seed);
  }

  /** Keeps the client busy until the end, and closes it then. */
  void add(Client client) {
    repeat(client, () -> record(client.run(commands.nextBurst())));
  }

  /** The same for a client that makes optimistic updates. */
  void addWatcher(Client client) {
    repeat(
        client,
        () -> {
          List<Operation> watch = client.run(List.of(commands.nextWatch()));
          if (record(watch) == 1) {
            record(client.run(List.of(commands.commitAfter(watch.get(0)))));
          }
        });
  }

  /** The same for a client that waits on queues. */
  void addConsumer(Client client) {
    repeat(client, () -> record(client.run(List.of(commands.nextTake()))));
  }

  private void repeat(Client client, Runnable step) {
    inBackground(
        client,
        () -> {
          for (int i = 0; i < MAX_BURSTS_PER_CLIENT && !stopping; i++) {
            step.run();
            Poll.sleep(THINKING_TIME);
          }
        });
  }

  /** Has each client send one burst, which starts by reading a busy list. Returns at once. */
  void probe(List<? extends Client> clients) {
    List<Command> reads = commands.readsOfOpenLists();
    for (int i = 0; i < clients.size(); i++) {
      Client client = clients.get(i);
      List<Command> burst = new ArrayList<>(commands.nextBurst());
      burst.add(0, reads.get(i % reads.size()));
      inBackground(client, () -> record(client.run(burst)));
    }
  }

  /** Waits until the clients have had this many more operations acknowledged. */
  void awaitProgress(int operations) {
    long goal = acknowledged.sum() + operations;
    Poll.until(operations + " more operations", () -> acknowledged.sum() >= goal);
  }

  /** Stops the clients, reads the keys once more through {@code port}, and returns it all. */
  List<Operation> finish(int port) {
    stopping = true;
    running.forEach(CompletableFuture::join);
    try (Client reader = new SocketClient(port)) {
      for (List<Command> reads : Lists.partition(commands.finalReads(), 100)) {
        Poll.until("the final reads", () -> record(reader.run(reads)) == reads.size());
      }
    }
    return List.copyOf(history);
  }

  private void inBackground(Client client, Runnable work) {
    running.add(CompletableFuture.runAsync(work, threads).whenComplete((r, e) -> client.close()));
  }

  /** Returns how many of the operations were acknowledged. */
  private long record(List<Operation> operations) {
    history.addAll(operations);
    long count = operations.stream().filter(Operation::isAcknowledged).count();
    acknowledged.add(count);
    return count;
  }

  @Override
  public void close() {
    stopping = true;
    threads.shutdown();
  }
}
