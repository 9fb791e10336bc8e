package io.redoubt.client.internal.lease;

import io.redoubt.client.internal.stream.Line;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.wire.Reply;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Follows who holds a lock. The next request leaves only when the listener has returned, so a slow
 * listener skips changes, and nothing piles up. Any thread may call this class.
 */
public final class Watch {
  private final Target target;
  private final Line line;
  private final ToLongFunction<Reply> tokenIn;
  private final Consumer<Reply> listener;

  // Guarded by this.
  private @Nullable Call request;
  private boolean closed;

  /**
   * Starts to watch.
   *
   * @param listener gets replies like those of LOCK.INFO on a worker: the present state, and then
   *     each new one
   */
  public Watch(Target target, ToLongFunction<Reply> tokenIn, Consumer<Reply> listener) {
    this.target = target;
    this.line = target.newLine();
    this.tokenIn = tokenIn;
    this.listener = listener;
    ask(0, true);
  }

  public synchronized void close() {
    closed = true;
    if (request != null) {
      request.stopWaiting();
    }
  }

  private synchronized boolean isOpen() {
    return !closed && !target.site().isClosed();
  }

  private synchronized void ask(long known, boolean first) {
    if (isOpen()) {
      request =
          line.send(
              target.observe(known, first ? 0 : Long.MAX_VALUE),
              reply -> answered(known, first, reply));
    }
  }

  private void answered(long known, boolean first, Reply reply) {
    // To the first request, which does not wait, "no change" means that the lock is free.
    if (reply instanceof Reply.Aggregate || (first && reply == Reply.Nil.ARRAY)) {

      var unused = target.site().dispatcher().callBack(() -> report(reply));
    } else if (isOpen()) {
      var unused = target.site().schedule(Site.RETRY_PAUSE_NANOS, () -> ask(known, first));
    }
  }

  private void report(Reply state) {
    try {
      if (isOpen()) {
        listener.accept(state);
      }
    } finally {
      ask(tokenIn.applyAsLong(state), false);
    }
  }
}
