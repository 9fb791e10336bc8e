package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.net.HostAndPort;
import io.grpc.ChannelCredentials;
import io.redoubt.client.internal.routing.Members;
import io.redoubt.client.internal.routing.Threads;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.origin.Origin;
import io.redoubt.proto.v1.SubscribeRequest;
import io.redoubt.proto.v1.SubscribeResponse;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine of one client: it admits a command, sends it on its way and hands back the reply. Any
 * thread may call it.
 *
 * <p>Invariant: a command holds its place in the window from before it checks {@link #closed} until
 * its reply is in other hands than the I/O thread's. So once the window has been empty after
 * closing, the threads can stop without stranding a call.
 */
public final class Dispatcher {
  public static final String CLOSED = "The client was closed";

  /** Groups end idle sessions by themselves, so it is not worth a long wait. */
  private static final long GOODBYE_MILLIS = 500;

  /** What the user chose, already checked. */
  public record Settings(
      Set<HostAndPort> seeds,
      @Nullable String password,
      ChannelCredentials security,
      int database,
      Duration timeout,
      int maxInFlight,
      int maxInFlightBytes) {
    /** Leaves out the password. */
    @Override
    public String toString() {
      return "Settings" + seeds;
    }
  }

  private final Threads threads = new Threads();
  private final Members members;
  private final Groups groups;
  private final NodeCalls nodeCalls;
  private final Window window;
  private final Completions<Pending<?>> completions;
  private final Callbacks callbacks;
  private final BlockingPops blockingPops;
  private final Feeds feeds = new Feeds();
  private final int database;
  private final long timeoutNanos;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Connects, or throws and leaves nothing running. */
  public Dispatcher(Settings settings) {
    members =
        new Members(
            threads,
            settings.seeds(),
            settings.password(),
            settings.security(),
            settings.timeout());
    try {
      groups = new Groups(members.connect(), members, threads.io());
    } catch (RuntimeException e) {
      stop(members, threads);
      throw e;
    }
    nodeCalls = new NodeCalls(members, threads.io());
    window = new Window(settings.maxInFlight(), settings.maxInFlightBytes());
    completions = new Completions<>(threads.io(), threads.workers(), this::settle);
    callbacks = new Callbacks(threads.io(), threads.workers());
    database = settings.database();
    timeoutNanos = settings.timeout().toNanos();
    blockingPops = new BlockingPops(this, database);
  }

  public int database() {
    return database;
  }

  public boolean inOneGroup(int slot, int otherSlot) {
    return groups.originOf(slot).equals(groups.originOf(otherSlot));
  }

  /**
   * Sends a command, after waiting for room in the window.
   *
   * @param blocking whether this thread goes on to call {@link Pending#await}
   */
  public <R extends @Nullable Object> Pending<R> send(Command<R> command, boolean blocking) {
    int weight = window.weigh(command.args().packedSize());
    Pending<R> pending = new Pending<>(command, blocking ? Thread.currentThread() : null, weight);
    long start = System.nanoTime();
    String obstacle = admit(weight);
    if (obstacle == null) {
      route(command, pending, timeoutNanos - (System.nanoTime() - start));
    } else {
      pending.deliver(new Reply.Failure(Reply.Code.CLUSTERDOWN, obstacle));
      if (!blocking) {
        pending.settle();
      }
    }
    return pending;
  }

  public BlockingPops blockingPops() {
    return blockingPops;
  }

  /** Returns once the subscription is in force. The listeners run on workers, one at a time. */
  public Feed subscribe(
      SubscribeRequest request, Consumer<SubscribeResponse.Message> onMessage, Runnable onGap) {
    Feed feed = new Feed(members, threads.io(), threads.workers(), request, onMessage, onGap);
    feeds.add(feed);
    feed.open(timeoutNanos);
    return feed;
  }

  public Line newLine(int slot) {
    return new Line(groups, slot, timeoutNanos);
  }

  /** For timers. Nothing that runs there may block. */
  public ScheduledExecutorService io() {
    return threads.io();
  }

  /** Runs a user's code on a worker, or returns false because the client is closed. */
  public boolean callBack(Runnable task) {
    return callbacks.offer(task);
  }

  /** Fails the unanswered commands, each in its true class, and ends the threads. */
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    blockingPops.stopAll();
    feeds.close();
    CompletableFuture<?> sessionsEnded = groups.close();
    threads.io().execute(nodeCalls::close);
    threads.io().execute(groups::closeReplicaReads);
    window.awaitEmpty();
    blockingPops.awaitAnswers();
    callbacks.close();
    CompletableFuture<Boolean> goodbye = sessionsEnded.thenApply(ended -> true);
    var unused = threads.io().schedule(() -> goodbye.complete(false), GOODBYE_MILLIS, MILLISECONDS);
    goodbye.join();
    stop(members, threads);
  }

  /** Takes a place in the window, or says why not. */
  private @Nullable String admit(int weight) {
    try {
      if (!window.enter(weight, timeoutNanos)) {
        return "Too many commands were in flight until its deadline";
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "The thread was interrupted before it was sent";
    }
    if (closed.get()) {
      window.leave(weight);
      return CLOSED;
    }
    return null;
  }

  private void route(Command<?> command, Pending<?> pending, long leftNanos) {
    if (command.slot() == Command.ANY_NODE) {
      threads
          .io()
          .execute(
              () ->
                  nodeCalls.start(database, command, leftNanos, reply -> answered(pending, reply)));
    } else if (command.fromReplica() && ReplicaReads.fits(command.args())) {
      readReplica(command, pending, leftNanos);
    } else {
      sendToLeader(command, pending, leftNanos);
    }
  }

  private void readReplica(Command<?> command, Pending<?> pending, long leftNanos) {
    long deadlineNanos = System.nanoTime() + leftNanos;
    groups
        .replicasOf(command.slot())
        .add(
            database,
            command.args(),
            leftNanos,
            reply -> {
              if (reply instanceof Reply.Failure failure && failure.code() == Reply.Code.TRYAGAIN) {
                // The replica lacks something, such as a script, that only the log can bring.
                sendToLeader(command, pending, deadlineNanos - System.nanoTime());
              } else {
                answered(pending, reply);
              }
            });
  }

  private void sendToLeader(Command<?> command, Pending<?> pending, long leftNanos) {
    groups.laneOf(command.slot()).submit(new SlotCall(command, pending, leftNanos));
  }

  private void answered(Pending<?> pending, Reply reply) {
    pending.deliver(reply);
    if (pending.waiter == null) {
      completions.add(pending);
    } else {
      window.leave(pending.weight);
    }
  }

  /** Leaves the window only now, so that slow callbacks hold senders back and nothing piles up. */
  private void settle(Pending<?> pending) {
    window.leave(pending.weight);
    pending.settle();
  }

  private static void stop(Members members, Threads threads) {
    CompletableFuture.runAsync(members::close, threads.io()).join();
    threads.stop();
  }

  private final class SlotCall extends Call {
    private final int slot;
    private final @Nullable Bytes script;
    private final Pending<?> pending;

    SlotCall(Command<?> command, Pending<?> pending, long leftNanos) {
      super(Dispatcher.this.database, command.args(), command.writes(), leftNanos);
      this.slot = command.slot();
      this.script = command.script();
      this.pending = pending;
    }

    @Override
    protected Origin route() {
      return groups.originOf(slot);
    }

    @Override
    protected CompletableFuture<Reply> findScript(Args request) {
      return CompletableFuture.completedFuture(
          script == null ? Scripts.UNKNOWN : Reply.bulk(script));
    }

    @Override
    protected void complete(Reply reply) {
      answered(pending, reply);
    }
  }
}
