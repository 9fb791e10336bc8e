package io.redoubt.server.pubsub;

import io.grpc.BindableService;
import io.grpc.ManagedChannel;
import io.grpc.ServerServiceDefinition;
import io.redoubt.raft.Threads;
import io.redoubt.server.channel.Message;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * Sends what is published on this node to the subscribers on all nodes, at most once and in the
 * order of the calls. Any thread may call it; one thread of its own does the work.
 */
public final class Broker implements BindableService, AutoCloseable {
  private static final long TICK_MILLIS = 100;

  /** After so many, receipts and other nodes' parcels get their turn. */
  private static final int MESSAGES_PER_TURN = 1024;

  /** For messages that no publisher waits for: on their way to the thread, and to each peer. */
  private static final long MAX_QUEUED_BYTES = 16 << 20;

  private final ScheduledExecutorService thread = newThread("pubsub");
  private final ScheduledExecutorService censusThread = newThread("census");
  private final Subscriptions subscriptions;
  private final Arrivals arrivals;
  private final List<PeerLink> peers;
  private final Queue<Publication> inbox = new ConcurrentLinkedQueue<>();
  private final AtomicLong unawaitedBytes = new AtomicLong();
  private final AtomicBoolean turnScheduled = new AtomicBoolean();

  final Census census;

  /** A message, and the sum of its receivers as the nodes report them. */
  private static final class Publication implements IntConsumer {
    final Post post;
    final CompletableFuture<Long> total = new CompletableFuture<>();
    private int nodesLeft;
    private long receivers;

    Publication(Post post, int nodes) {
      this.post = post;
      this.nodesLeft = nodes;
    }

    @Override
    public void accept(int onOneNode) {
      receivers += onOneNode;
      if (--nodesLeft == 0) {
        total.complete(receivers);
      }
    }
  }

  /** Starts to connect to the other members, whose channels {@code channels} gives. */
  public Broker(
      String self,
      List<String> members,
      Function<String, ManagedChannel> channels,
      Subscriptions subscriptions) {
    this.subscriptions = subscriptions;
    arrivals = new Arrivals(subscriptions);
    peers =
        members.stream()
            .filter(member -> !member.equals(self))
            .map(peer -> new PeerLink(self, () -> channels.apply(peer), thread, MAX_QUEUED_BYTES))
            .toList();
    census = new Census(subscriptions, peers, censusThread);
    Threads.every(TICK_MILLIS, thread, () -> peers.forEach(PeerLink::keepTime));
  }

  /** Completes with the number of receivers on the nodes that answer. It never fails. */
  public CompletableFuture<Long> publish(Message message) {
    return enqueue(new Post(message.copy(), 0, 0));
  }

  /** Publishes what a log entry has. It cannot hold a group back, so it drops what is too much. */
  public void publishLogged(int group, long term, List<Message> messages) {
    for (Message message : messages) {
      if (unawaitedBytes.get() < MAX_QUEUED_BYTES) {
        unawaitedBytes.addAndGet(message.weight());
        CompletableFuture<?> unused = enqueue(new Post(message.copy(), group, term));
      }
    }
  }

  public Subscriber newSubscriber() {
    return new Subscriber(subscriptions);
  }

  /** The thread that fills subscribers' queues. A task gets its turn after a run of messages. */
  public Executor thread() {
    return thread;
  }

  /** What other nodes call. */
  @Override
  public ServerServiceDefinition bindService() {
    return new RelayService(arrivals, census, thread).bindService();
  }

  @Override
  public void close() {
    thread.shutdownNow();
    censusThread.shutdownNow();
  }

  private CompletableFuture<Long> enqueue(Post post) {
    Publication publication = new Publication(post, 1 + peers.size());
    inbox.add(publication);
    scheduleTurn();
    return publication.total;
  }

  private void scheduleTurn() {
    if (!turnScheduled.get() && turnScheduled.compareAndSet(false, true)) {
      Threads.after(0, thread, this::takeTurn);
    }
  }

  private void takeTurn() {
    turnScheduled.set(false);
    for (int i = 0; i < MESSAGES_PER_TURN && !inbox.isEmpty(); i++) {
      Publication next = inbox.remove();
      if (!next.post.isPlain()) {
        unawaitedBytes.addAndGet(-next.post.message().weight());
      }
      peers.forEach(peer -> peer.add(next.post, next));
      next.accept(arrivals.deliver(next.post));
    }
    peers.forEach(PeerLink::flush);
    if (!inbox.isEmpty()) {
      scheduleTurn();
    }
  }

  private static ScheduledExecutorService newThread(String name) {
    return new ScheduledThreadPoolExecutor(
        1, Threads.named(name), new ThreadPoolExecutor.DiscardPolicy());
  }
}
