package io.redoubt.client.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.redoubt.proto.origin.Answer;
import io.redoubt.proto.origin.Link;
import io.redoubt.proto.origin.Request;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Spreads batches of reads over one group's followers, and uses its leader only while no follower
 * answers. I/O thread only, except for {@link #add}.
 *
 * <p>A replica has one batch at a time. If it is slow, another is given the same reads, and the
 * first answer wins. So a frozen node costs a short pause, and a slow read runs once on each at
 * most.
 */
final class ReplicaReads {
  private static final long TICK_MILLIS = 50;
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(300);

  /** How often, while reads keep coming, a replica that is up is asked whether it leads. */
  private static final long PROBE_NANOS = SECONDS.toNanos(1);

  private static final Reply TIMED_OUT =
      new Reply.Failure(Reply.Code.CLUSTERDOWN, "No replica answered in time");
  private static final Reply CLOSED = new Reply.Failure(Reply.Code.CLUSTERDOWN, Dispatcher.CLOSED);

  /** In order of preference. */
  private enum Role {
    FOLLOWER,
    LEADER,
    UNREACHED
  }

  private final List<Replica> replicas = new ArrayList<>();
  private final ScheduledExecutorService io;
  private final Queue<Read> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean drainScheduled = new AtomicBoolean();
  private final Deque<Read> waiting = new ArrayDeque<>();
  private final Set<Read> unanswered = new HashSet<>();
  private boolean ticking;
  private boolean closed;

  ReplicaReads(List<Link> links, ScheduledExecutorService io) {
    this.io = io;
    links.forEach(link -> replicas.add(new Replica(link)));
    // Many clients should not all begin with the same node.
    Collections.shuffle(replicas);
  }

  /** Whether the read is small enough for a batch. */
  static boolean fits(Args args) {
    return sizeOf(args) <= Invocation.MAX_BATCH_BYTES;
  }

  /** {@code onReply} runs once, on the I/O thread. */
  void add(int database, Args args, long timeoutNanos, Consumer<Reply> onReply) {
    arrivals.add(
        new Read(new Invocation(0, database, args), System.nanoTime() + timeoutNanos, onReply));
    if (drainScheduled.compareAndSet(false, true)) {
      runUnlessStopped(this::drain);
    }
  }

  /** Fails all reads, later ones too. */
  void close() {
    closed = true;
    List.copyOf(unanswered).forEach(read -> read.finish(CLOSED));
  }

  private void drain() {
    drainScheduled.set(false);
    for (Read read = arrivals.poll(); read != null; read = arrivals.poll()) {
      unanswered.add(read);
      waiting.add(read);
    }
    if (closed) {
      close();
    }
    if (!ticking) {
      tick();
    }
    send();
  }

  private void tick() {
    long now = System.nanoTime();
    unanswered.stream()
        .filter(read -> now - read.deadlineNanos > 0)
        .toList()
        .forEach(read -> read.finish(TIMED_OUT));
    waiting.removeIf(read -> !unanswered.contains(read));
    ticking = !unanswered.isEmpty();
    if (ticking) {
      replicas.forEach(replica -> replica.check(now));
      send();
      var unused = io.schedule(this::tick, TICK_MILLIS, MILLISECONDS);
    }
  }

  private void send() {
    Role best = Role.LEADER;
    for (Replica replica : replicas) {
      if (replica.role == Role.FOLLOWER && !replica.overdue) {
        best = Role.FOLLOWER;
      }
    }
    for (Replica replica : List.copyOf(replicas)) {
      if (replica.role == best && replica.batch.isEmpty() && !waiting.isEmpty()) {
        replica.send(takeBatch());
        replicas.remove(replica);
        replicas.add(replica);
      }
    }
  }

  private List<Read> takeBatch() {
    List<Read> batch = new ArrayList<>();
    long bytes = 0;
    while (!waiting.isEmpty() && batch.size() < Invocation.MAX_BATCH_COMMANDS) {
      bytes += sizeOf(waiting.getFirst().invocation.args());
      if (bytes > Invocation.MAX_BATCH_BYTES) {
        break;
      }
      Read read = waiting.removeFirst();
      if (unanswered.contains(read)) {
        batch.add(read);
      }
    }
    return batch;
  }

  private void putBack(List<Read> reads) {
    Lists.reverse(reads).stream().filter(unanswered::contains).forEach(waiting::addFirst);
  }

  private static long sizeOf(Args args) {
    return Invocation.HEADER_BYTES + args.packedSize();
  }

  private void runUnlessStopped(Runnable task) {
    try {
      io.execute(task);
    } catch (RejectedExecutionException stopped) {
      // The thread stops only when every read has its reply, but links may still report their ends.
    }
  }

  private final class Read {
    final Invocation invocation;
    final long deadlineNanos;
    private final Consumer<Reply> onReply;

    Read(Invocation invocation, long deadlineNanos, Consumer<Reply> onReply) {
      this.invocation = invocation;
      this.deadlineNanos = deadlineNanos;
      this.onReply = onReply;
    }

    void finish(Reply reply) {
      if (unanswered.remove(this)) {
        onReply.accept(reply);
      }
    }
  }

  private final class Replica {
    private final Link link;
    private long sentNanos;
    private long probedNanos;
    private boolean probing;
    Role role = Role.UNREACHED;
    List<Read> batch = List.of();
    boolean overdue;

    Replica(Link link) {
      this.link = link;
    }

    void check(long now) {
      if (!batch.isEmpty() && !overdue && now - sentNanos > PATIENCE_NANOS) {
        overdue = true;
        putBack(batch);
      }
      if (!probing && (role == Role.UNREACHED || now - probedNanos > PROBE_NANOS)) {
        probing = true;
        probedNanos = now;
        ask(new Request.Locate(), this::located);
      }
    }

    void send(List<Read> reads) {
      if (!reads.isEmpty()) {
        batch = reads;
        sentNanos = System.nanoTime();
        Packer packed = new Packer(256);
        reads.forEach(read -> read.invocation.packInto(packed));
        ask(new Request.Read(packed.toBytes(), true), this::answered);
      }
    }

    private void located(Answer answer) {
      probing = false;
      if (answer instanceof Answer.Leading) {
        role = Role.LEADER;
      } else {
        role = answer == Answer.Problem.REFUSED ? Role.FOLLOWER : Role.UNREACHED;
      }
    }

    private void answered(Answer answer) {
      if (answer instanceof Answer.Replies answered) {
        Streams.forEachPair(batch.stream(), answered.replies().stream(), Read::finish);
      } else {
        role = Role.UNREACHED;
      }
      if (!overdue) {
        putBack(batch);
      }
      batch = List.of();
      overdue = false;
    }

    private void ask(Request request, Consumer<Answer> onAnswer) {
      link.send(
          request,
          answer ->
              runUnlessStopped(
                  () -> {
                    onAnswer.accept(answer);
                    ReplicaReads.this.send();
                  }));
    }
  }
}
