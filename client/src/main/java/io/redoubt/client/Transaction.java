package io.redoubt.client;

import static com.google.common.base.Preconditions.checkState;

import io.redoubt.client.error.CommandRefusedException;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Block;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commands that take effect together, at one instant, and only if no watched key has changed. As in
 * Redis, nothing is rolled back: a command that is refused fails its own future, and the rest run.
 *
 * <pre>{@code
 * Transaction<String, String> transfer = store.transaction().watch("{bank}:a");
 * if (Long.parseLong(store.get("{bank}:a").orElse("0")) >= 10) {
 *   transfer.queue().decrBy("{bank}:a", 10);
 *   transfer.queue().incrBy("{bank}:b", 10);
 *   boolean done = transfer.exec();
 * }
 * }</pre>
 *
 * <p>Nothing is sent before {@link #exec}, so one that is dropped needs no cleaning up. It is used
 * once, and by one thread at a time.
 */
public final class Transaction<K, V> {
  private final Sender<K, V> sender;
  private final AsyncCommands<K, V> queue;
  private final List<Block.Watch> watches = new ArrayList<>();
  private final List<Block.Member> members = new ArrayList<>();
  private final List<Queued<?>> queued = new ArrayList<>();
  private @Nullable Bytes route;
  private boolean sent;

  private record Queued<R extends @Nullable Object>(
      Function<Reply, R> decoder, CompletableFuture<R> result) {
    void settle(Reply reply) {
      try {
        if (reply instanceof Reply.Refusal refusal) {
          throw new CommandRefusedException(Results.readable(refusal.text()));
        }
        result.complete(decoder.apply(reply));
      } catch (RuntimeException e) {
        result.completeExceptionally(e);
      }
    }
  }

  Transaction(Sender<K, V> sender) {
    this.sender = sender;
    this.queue = new AsyncCommands<>(sender.queueingIn(this));
  }

  /** Makes the transaction depend on these keys staying as they are when this returns. */
  @SafeVarargs
  public final Transaction<K, V> watch(K... keys) {
    checkState(!sent, "the transaction has been sent");
    Sender<K, V> plain = sender.with(null, true);
    for (K key : keys) {
      long stamp = Commands.await(plain.write("TX.WATCH").key(key).send(Decoders::number));
      Bytes name = Bytes.wrap(sender.keys.encode(key));
      watches.add(new Block.Watch(sender.dispatcher.database(), name, stamp));
      route = route == null ? name : route;
    }
    return this;
  }

  /**
   * Each call on this adds a command. Its future completes when the transaction has run, and is
   * cancelled if a watched key had changed. Commands that could wait do not.
   */
  public AsyncCommands<K, V> queue() {
    return queue;
  }

  /** Runs the commands, or returns false and runs none because a watched key has changed. */
  public boolean exec() {
    try {
      return settle(Commands.await(send(true)));
    } catch (RedoubtException e) {
      failAll(e);
      throw e;
    }
  }

  /** The same, returning a future. */
  public CompletableFuture<Boolean> execAsync() {
    return send(false)
        .whenComplete(
            (reply, failure) -> {
              if (failure != null) {
                failAll(failure);
              }
            })
        .thenApply(this::settle)
        // Cancelling the copy leaves the queued futures to complete.
        .copy();
  }

  /** {@code key} is the command's first, if it has any. */
  <R extends @Nullable Object> CompletableFuture<R> add(
      Args args, @Nullable Bytes key, Function<Reply, R> decoder) {
    checkState(!sent, "the transaction has been sent");
    route = route == null ? key : route;
    members.add(new Block.Member(sender.dispatcher.database(), args));
    Queued<R> added = new Queued<>(decoder, new CompletableFuture<>());
    queued.add(added);
    return added.result();
  }

  private CompletableFuture<Reply> send(boolean blocking) {
    checkState(!sent, "the transaction has been sent");
    sent = true;
    return sender
        .with(sender.fence, blocking)
        .write("TX.EXEC")
        .block(new Block(route, watches, members))
        .send(reply -> reply);
  }

  private boolean settle(Reply reply) {
    if (!(reply instanceof Reply.Aggregate replies)) {
      queued.forEach(each -> each.result().cancel(false));
      return false;
    }
    for (int i = 0; i < queued.size(); i++) {
      queued.get(i).settle(replies.items().get(i));
    }
    return true;
  }

  private void failAll(Throwable failure) {
    queued.forEach(each -> each.result().completeExceptionally(failure));
  }
}
