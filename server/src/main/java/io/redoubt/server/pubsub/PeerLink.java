package io.redoubt.server.pubsub;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.redoubt.server.pubsub.v1.Parcel;
import io.redoubt.server.pubsub.v1.Receipt;
import io.redoubt.server.pubsub.v1.RelayGrpc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way of this node's messages to one other node. One parcel is under way at a time, so parcels
 * grow with load, and none is ever sent again. Only the broker's thread calls it.
 *
 * <p>Publishers wait for a peer only while it answers. One that does not still gets its messages
 * later, as far as the queue holds them.
 */
final class PeerLink {
  private static final long PATIENCE_NANOS = SECONDS.toNanos(1);

  /** Covers the time between a peer's first subscriber and our next attempt to connect. */
  private static final long KEPT_UNCONNECTED_NANOS = SECONDS.toNanos(2);

  private static final long PARCEL_BYTES = 1 << 20;

  private final String self;
  private final Supplier<ManagedChannel> channel;
  private final Executor thread;
  private final long maxQueuedBytes;
  private final long run = ThreadLocalRandom.current().nextLong();
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private long queuedBytes;
  private long lastNumber;
  private @Nullable StreamObserver<Parcel> stream;
  private boolean connected;
  private @Nullable List<Waiting> underWay;
  private long sentNanos;
  private volatile boolean answering;

  private static final class Waiting {
    final Post post;
    final long queuedNanos = System.nanoTime();
    private @Nullable IntConsumer onCounted;

    Waiting(Post post, IntConsumer onCounted) {
      this.post = post;
      this.onCounted = onCounted;
    }

    /** Only the first call counts. */
    void count(int receivers) {
      if (onCounted != null) {
        onCounted.accept(receivers);
        onCounted = null;
      }
    }
  }

  PeerLink(String self, Supplier<ManagedChannel> channel, Executor thread, long maxQueuedBytes) {
    this.self = self;
    this.channel = channel;
    this.thread = thread;
    this.maxQueuedBytes = maxQueuedBytes;
  }

  /** Any thread may call this. */
  boolean isAnswering() {
    return answering;
  }

  /** Any thread may call this. */
  RelayGrpc.RelayStub stub() {
    return RelayGrpc.newStub(channel.get());
  }

  /** Queues a message. {@code onCounted} hears once of its receivers, as 0 if they are unknown. */
  void add(Post post, IntConsumer onCounted) {
    Waiting waiting = new Waiting(post, onCounted);
    // A publisher that waits is held back by that, and has paid for the memory.
    boolean fits = (answering && post.isPlain()) || queuedBytes < maxQueuedBytes;
    if (fits) {
      queue.add(waiting);
      queuedBytes += post.message().weight();
    }
    if (!fits || !answering) {
      waiting.count(0);
    }
  }

  void flush() {
    if (stream != null && underWay == null && !queue.isEmpty()) {
      List<Waiting> taken = new ArrayList<>();
      long before = queuedBytes;
      do {
        taken.add(dequeue());
      } while (!queue.isEmpty()
          && before - queuedBytes + queue.element().post.message().weight() <= PARCEL_BYTES);
      send(stream, taken);
    }
  }

  /** Call it several times a second. */
  void keepTime() {
    long now = System.nanoTime();
    while (!connected
        && !queue.isEmpty()
        && now - queue.element().queuedNanos > KEPT_UNCONNECTED_NANOS) {
      dequeue().count(0);
    }
    if (stream == null) {
      // We pace the attempts. gRPC's own back-off would grow to minutes.
      channel.get().resetConnectBackoff();
      stream = stub().withExecutor(thread).pass(new Receipts());
      // No message is risked on a stream before an empty parcel has come through.
      send(stream, List.of());
    } else if (answering && underWay != null && now - sentNanos > PATIENCE_NANOS) {
      stopWaiting();
    }
  }

  private Waiting dequeue() {
    Waiting oldest = queue.remove();
    queuedBytes -= oldest.post.message().weight();
    return oldest;
  }

  private void send(StreamObserver<Parcel> open, List<Waiting> taken) {
    Parcel.Builder parcel = Parcel.newBuilder().setSender(self).setRun(run).setNumber(++lastNumber);
    taken.forEach(waiting -> parcel.addEnvelopes(waiting.post.toEnvelope()));
    underWay = taken;
    sentNanos = System.nanoTime();
    open.onNext(parcel.build());
  }

  private void stopWaiting() {
    answering = false;
    if (underWay != null) {
      underWay.forEach(waiting -> waiting.count(0));
    }
    queue.forEach(waiting -> waiting.count(0));
  }

  private final class Receipts implements StreamObserver<Receipt> {
    @Override
    public void onNext(Receipt receipt) {
      for (int i = 0; underWay != null && i < underWay.size(); i++) {
        underWay.get(i).count(receipt.getReceivers(i));
      }
      underWay = null;
      connected = true;
      answering = true;
      flush();
    }

    @Override
    public void onError(Throwable cause) {
      onCompleted();
    }

    @Override
    public void onCompleted() {
      stopWaiting();
      underWay = null;
      connected = false;
      stream = null;
    }
  }
}
