package io.redoubt.client.internal.stream;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redoubt.proto.origin.Call;
import io.redoubt.proto.wire.Reply;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The future of a pop that waits for an element. Any thread may call it.
 *
 * <p>Only the group knows whether an element or the wish to stop came first. So whatever would end
 * this future early only stops the wait, and takes effect if the reply then comes back empty.
 */
final class PendingPop<R extends @Nullable Object> extends Pending<R> {
  private static final String GIVEN_UP = "The wait was given up";

  private final CountDownLatch answered = new CountDownLatch(1);
  private volatile @Nullable Call call;
  private volatile @Nullable String reasonToStop;
  private volatile @Nullable Runnable earlyEnding;
  private volatile boolean stopped;

  PendingPop(Command<R> command, @Nullable Thread waiter) {
    super(command, waiter, 0);
  }

  /** Call it before any other thread has this object. */
  void sentAs(Call sent) {
    call = sent;
  }

  void stop(String reason) {
    reasonToStop = reason;
    Call sent = call;
    if (sent != null) {
      sent.stopWaiting();
    }
  }

  @Override
  public R await() {
    try {
      answered.await();
    } catch (InterruptedException e) {
      stop("The thread was interrupted while it waited");
      Uninterruptibles.awaitUninterruptibly(answered);
      Thread.currentThread().interrupt();
    }
    return super.await();
  }

  /** Returns when the group has answered, as a future must be done once this has returned. */
  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    endEarly(() -> super.cancel(mayInterruptIfRunning));
    var unused = handle((result, failure) -> true).join();
    return isCancelled();
  }

  /** This is how {@link #completeOnTimeout} ends a future, on a thread that must not block. */
  @Override
  public boolean complete(R value) {
    endEarly(() -> super.complete(value));
    return false;
  }

  /** The same for {@link #orTimeout}. */
  @Override
  public boolean completeExceptionally(Throwable failure) {
    endEarly(() -> super.completeExceptionally(failure));
    return false;
  }

  private void endEarly(Runnable ending) {
    earlyEnding = ending;
    stop(GIVEN_UP);
  }

  @Override
  void deliver(Reply arrived) {
    String reason = reasonToStop;
    if (reason != null && arrived instanceof Reply.Nil) {
      stopped = true;
      super.deliver(new Reply.Failure(Reply.Code.CLUSTERDOWN, reason));
    } else {
      super.deliver(arrived);
    }
    answered.countDown();
  }

  @Override
  void settle() {
    Runnable ending = earlyEnding;
    if (stopped && ending != null) {
      ending.run();
    } else {
      super.settle();
    }
  }
}
