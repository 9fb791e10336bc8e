package io.redoubt.server.shard;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.v1.GetNodeStatusResponse;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.MalformedException;
import io.redoubt.proto.wire.Reply;
import io.redoubt.raft.GroupSpec;
import io.redoubt.raft.RaftGroup;
import io.redoubt.raft.Threads;
import io.redoubt.raft.jraft.RaftHost;
import io.redoubt.server.channel.Message;
import io.redoubt.server.command.Command;
import io.redoubt.server.machine.Digest;
import io.redoubt.server.machine.GroupConfig;
import io.redoubt.server.machine.ReadBatch;
import io.redoubt.server.machine.Step;
import io.redoubt.server.snapshot.SnapshotStore;
import io.redoubt.server.value.SipHash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This node's replica of a data group, and the lines by which origins reach it. */
public final class Shard implements AutoCloseable {
  private final Replica replica;
  private final SnapshotStore snapshots;
  private final ScheduledExecutorService worker;
  private final RaftGroup<List<Answer>> group;
  private final Sequencer sequencer;
  private final Reads reads;
  private final BackupViews backups;
  private final Listeners listeners;
  private final Housekeeper housekeeper;
  private volatile Runnable onLeaderChange = () -> {};
  private volatile ObjLongConsumer<List<Message>> onPublished = (messages, term) -> {};

  /**
   * Adds the replica to a host that has not started.
   *
   * @param config gives the group's share of the newest cluster map that this node knows
   */
  public Shard(
      RaftHost host,
      int number,
      List<String> members,
      Path workingDirectory,
      SipHash hasher,
      Supplier<GroupConfig> config)
      throws IOException {
    snapshots = new SnapshotStore(workingDirectory, hasher);
    replica =
        new Replica(hasher, snapshots, this::full, this::posted, this::captured, this::published);
    backups =
        new BackupViews(replica, workingDirectory.resolveSibling(nameOf(number) + "-backups"));
    worker =
        new ScheduledThreadPoolExecutor(
            1, Threads.named(nameOf(number)), new ThreadPoolExecutor.DiscardPolicy());
    group = host.add(new GroupSpec<>(nameOf(number), members, replica, this::leaderChanged));
    sequencer = new Sequencer(group, replica.clock);
    reads = new Reads(group, replica, sequencer, this::onWorker);
    housekeeper = new Housekeeper(group, replica, sequencer, this::onWorker, config);
    listeners = new Listeners(group, replica, sequencer, this::onWorker);
    LeaseAlarm alarm = new LeaseAlarm(group, replica, sequencer, worker);
    for (Runnable duty : List.<Runnable>of(housekeeper::run, listeners::keepTime, alarm::check)) {
      Threads.every(Housekeeper.INTERVAL_MILLIS, worker, duty);
    }
  }

  public static String nameOf(int number) {
    return "g" + number;
  }

  public Line connect() {
    return new Line() {
      private volatile long session;

      @Override
      public void send(Request request, Consumer<Answer> onAnswer) {
        if (request instanceof Request.Listen listen) {
          session = listen.session();
          listeners.listen(listen, this, onAnswer);
        } else {
          if (request instanceof Request.Write write) {
            session = write.session();
          }
          serve(request, onAnswer);
        }
      }

      @Override
      public void close() {
        if (session != 0) {
          listeners.hangUp(session, this);
        }
      }
    };
  }

  private void serve(Request request, Consumer<Answer> onAnswer) {
    long term = servingTerm();
    if (request instanceof Request.Read read && (term != 0 || (read.fromReplica() && hasSlots()))) {
      read(read, term, onAnswer);
    } else if (term == 0) {
      onAnswer.accept(Answer.Problem.REFUSED);
    } else if (request instanceof Request.Locate) {
      onAnswer.accept(new Answer.Leading(term));

    } else {
      sequencer.submit(new Step.FromOrigin(request), onAnswer);
    }
  }

  private void read(Request.Read read, long term, Consumer<Answer> onAnswer) {
    ReadBatch batch;
    try {
      batch = new ReadBatch(Invocation.unpackAll(read.commands()), read.fromReplica());
    } catch (MalformedException e) {
      onAnswer.accept(new Answer.Malformed(requireNonNull(e.getMessage())));
      return;
    }
    reads.read(batch, term, onAnswer);
  }

  @Nullable Reply tryRead(Command command, int database, Args args) {
    return reads.tryRead(command, database, args);
  }

  boolean leadsFullGroup() {
    return replica.figures().full() && servingTerm() != 0;
  }

  /** Reads what this replica has applied. A {@link Reply.Failure} means that a leader is needed. */
  CompletableFuture<Reply> readReplica(int database, Args args) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    reads.read(
        new ReadBatch(List.of(new Invocation(0, database, args)), true),
        0,
        answer -> reply.complete(((Answer.Replies) answer).replies().get(0)));
    return reply;
  }

  /** A new group serves only once its log has given it slots. */
  boolean hasSlots() {
    return replica.figures().configVersion() != 0;
  }

  private long servingTerm() {
    return hasSlots() ? group.servingTerm() : 0;
  }

  public RaftGroup<?> group() {
    return group;
  }

  public BackupViews backups() {
    return backups;
  }

  public long logIndex() {
    return replica.figures().logIndex();
  }

  /** What this replica holds. */
  public GetNodeStatusResponse.Replica contents() {
    Replica.Figures figures = replica.figures();
    return GetNodeStatusResponse.Replica.newBuilder()
        .setKeys(figures.keys())
        .setUsedMemoryBytes(figures.usedBytes())
        .setEvictedKeys(figures.evictedKeys())
        .setLocks(figures.locks())
        .setWaiters(figures.waiters())
        .build();
  }

  /** Holds up the group while it reads every key. */
  public void addTo(Digest digest) {
    replica.withMachine(machine -> digest.add(machine.keyspace()).add(machine.locks()));
  }

  /** Makes a leader log a new configuration now, rather than within the next interval. */
  public void configChanged() {
    onWorker(housekeeper::run);
  }

  void onLeaderChange(Runnable listener) {
    onLeaderChange = listener;
  }

  /** {@code listener} gets an entry's messages and term on the apply thread, once reads see it. */
  public void onPublished(ObjLongConsumer<List<Message>> listener) {
    onPublished = listener;
  }

  /** One node serves in a term, and never again after a restart, so no message goes out twice. */
  private void published(List<Message> messages, long term) {
    if (term != 0 && group.servingTerm() == term) {
      onPublished.accept(messages, term);
    }
  }

  private void full() {
    if (group.servingTerm() != 0) {
      onWorker(housekeeper::makeRoom);
    }
  }

  private void posted(Set<Long> sessions) {
    listeners.posted(sessions);
  }

  private void captured(long backup) {
    if (group.servingTerm() != 0) {
      backups.fix(backup);
    }
  }

  private void leaderChanged() {
    configChanged();
    onWorker(listeners::keepTime);
    onLeaderChange.run();
  }

  private void onWorker(Runnable task) {
    Threads.after(0, worker, task);
  }

  /** After the host has closed. */
  @Override
  public void close() {
    worker.shutdownNow();
    snapshots.close();
  }
}
