package io.redoubt.client.internal.stream;

import static java.util.Objects.requireNonNull;

import io.redoubt.client.error.NotAppliedException;
import io.redoubt.client.error.OutcomeUnknownException;
import io.redoubt.client.error.RedoubtException;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Results;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future of one command. The I/O thread only leaves the reply here. Decoding it and running
 * callbacks is left to the thread that waits, or for asynchronous calls to {@link Completions}.
 */
public sealed class Pending<R extends @Nullable Object> extends CompletableFuture<R>
    permits PendingPop {
  private final String name;
  private final boolean writes;
  private final Function<Reply, R> decoder;
  private final Function<String, RedoubtException> refused;
  private volatile @Nullable Reply reply;

  /** The thread that will call {@link #await}, or null if the call is asynchronous. */
  final @Nullable Thread waiter;

  /** The command's share of the {@link Window}. */
  final int weight;

  Pending(Command<R> command, @Nullable Thread waiter, int weight) {
    this.name = command.name();
    this.writes = command.writes();
    this.decoder = command.decoder();
    this.refused = command.refused();
    this.waiter = waiter;
    this.weight = weight;
  }

  /** Returns the result of a blocking call, or throws. Only its waiter may call this. */
  public R await() {
    Reply arrived = reply;
    while (arrived == null) {
      if (Thread.currentThread().isInterrupted()) {
        throw failure(Reply.Code.UNCERTAIN, "The thread was interrupted while it waited");
      }
      LockSupport.park(this);
      arrived = reply;
    }
    return decode(arrived);
  }

  void deliver(Reply arrived) {
    reply = arrived;
    LockSupport.unpark(waiter);
  }

  /** Completes the future from the delivered reply, which runs its callbacks. */
  void settle() {
    Reply arrived = requireNonNull(reply);
    // A reply is a view of its whole batch, which a kept future must not hold on to.
    reply = null;
    try {
      super.complete(decode(arrived));
    } catch (RuntimeException | Error e) {
      super.completeExceptionally(e);
    }
  }

  private R decode(Reply arrived) {
    if (arrived instanceof Reply.Failure failure) {
      throw failure(failure.code(), failure.detail());
    }
    if (arrived instanceof Reply.Refusal refusal) {
      throw refused.apply(Results.readable(refusal.text()));
    }
    return decoder.apply(arrived);
  }

  private RedoubtException failure(Reply.Code code, String reason) {
    return writes && code == Reply.Code.UNCERTAIN
        ? new OutcomeUnknownException(name, reason)
        : new NotAppliedException(name, reason);
  }
}
