package io.redoubt.raft.jraft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.NodeManager;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.raft.GroupSpec;
import io.redoubt.raft.HostOptions;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.Threads;
import io.redoubt.raft.log.LogStore;
import io.redoubt.raft.transport.Frame;
import io.redoubt.raft.transport.PeerNetwork;
import io.redoubt.raft.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs a node's replicas of many groups over one log and one transport. */
public final class RaftHost implements AutoCloseable {
  private static final long PLACEMENT_CHECK_MILLIS = 700;

  private static final Duration RESIGN_PATIENCE = Duration.ofSeconds(3);
  private static final Duration RESIGN_PAUSE = Duration.ofMillis(10);

  private final String self;
  private final HostOptions options;
  private final LogStore logs;
  private final Transport transport;
  private final Map<String, JRaftGroup<?>> groups = new ConcurrentHashMap<>();
  private final RequestDispatcher dispatcher = new RequestDispatcher(groups, JRaftRuntime.WORKERS);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("raft-timer"));
  private volatile boolean started;
  private volatile boolean leaving;

  /**
   * Creates a host with no groups. The caller closes the network before it, and the logs after.
   *
   * @param peers the ids of the other nodes
   * @param addresses gives a peer's present address
   */
  public RaftHost(
      HostOptions options,
      LogStore logs,
      PeerNetwork network,
      String clusterId,
      Collection<String> peers,
      Function<String, HostAndPort> addresses) {
    this.self = network.self();
    this.options = options;
    this.logs = logs;
    this.transport = new Transport(network, clusterId, peers, addresses, new PeerEvents());
    NodeManager.getInstance().addAddress(PeerIds.of(self).getEndpoint());
  }

  /** Adds a replica, before {@link #start}. Until then it calls nothing, and must not be called. */
  public <R> RaftGroup<R> add(GroupSpec<R> spec) throws IOException {
    JRaftRuntime.prepare(spec.name());
    JRaftGroup<R> group =
        new JRaftGroup<>(
            spec,
            options,
            logs.group(spec.name()),
            new Members(self, spec.members(), transport),
            timer);
    groups.put(spec.name(), group);
    return group;
  }

  /** Loads every group's snapshot, side by side, and then connects to the peers. */
  public void start() throws IOException {
    List<Callable<JRaftGroup<?>>> starts = new ArrayList<>();
    for (JRaftGroup<?> group : groups.values()) {
      starts.add(
          () -> {
            group.start();
            return group;
          });
    }
    try {
      for (Future<?> start : JRaftRuntime.WORKERS.invokeAll(starts)) {
        start.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
    started = true;
    transport.start();
    Threads.every(
        PLACEMENT_CHECK_MILLIS,
        timer,
        () -> groups.values().forEach(JRaftGroup::checkLeaderPlacement));
  }

  /**
   * Hands every group that this node leads to another, and waits briefly until they have taken
   * over.
   */
  public void resign() {
    leaving = true;
    long start = System.nanoTime();
    while (!resignAll() && System.nanoTime() - start < RESIGN_PATIENCE.toNanos()) {
      Uninterruptibles.sleepUninterruptibly(RESIGN_PAUSE);
    }
  }

  private boolean resignAll() {
    boolean done = true;
    for (JRaftGroup<?> group : groups.values()) {
      done &= group.resign();
    }
    return done;
  }

  /** Whether another node answers pings. */
  public boolean reaches(String peer) {
    return transport.peer(peer).isUp();
  }

  /** Stops the replicas. Those that lead first ask a follower to take over. */
  @Override
  public void close() {
    timer.shutdownNow();
    try {
      if (started) {
        groups.values().forEach(group -> group.node().shutdown());
        for (JRaftGroup<?> group : groups.values()) {
          group.node().join();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    transport.close();
  }

  private final class PeerEvents implements Transport.Listener {
    @Override
    public void handle(Frame request, Consumer<Frame> respond) {
      dispatcher.handle(request, respond);
    }

    @Override
    public Map<String, Long> appliedIndexes() {
      Map<String, Long> indexes = new HashMap<>();
      // A node that reports nothing is handed no group.
      if (!leaving) {
        groups.forEach((name, group) -> indexes.put(name, group.appliedIndex()));
      }
      return indexes;
    }

    @Override
    public void peerUp(String id) {
      groups.values().forEach(group -> group.elections().peerUp());
    }

    @Override
    public void peerRefused(String id) {
      groups.values().forEach(group -> group.elections().peerRefused(id));
    }
  }
}
