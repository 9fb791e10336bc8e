package io.redoubt.server.resp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.shard.Store;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A connection's command that may wait, as other connections see it. Any thread may call it. */
final class Blockage implements Store.Submitted {
  private static final Reply UNBLOCKED =
      new Reply.Refusal("UNBLOCKED client unblocked via CLIENT UNBLOCK");

  /** What CLIENT UNBLOCK makes of the command. */
  enum Ending {
    TIMEOUT,
    ERROR
  }

  private final AtomicReference<@Nullable Ending> wanted = new AtomicReference<>();
  private final CompletableFuture<Boolean> timedOut = new CompletableFuture<>();
  private final Store.Submitted command;

  /**
   * Starts the command.
   *
   * @param start is given what takes the command's reply
   * @param isTimeout whether a reply says that the command did not get what it waited for
   */
  Blockage(
      Function<Consumer<Reply>, Store.Submitted> start,
      Predicate<Reply> isTimeout,
      Consumer<Reply> onReply) {
    command =
        start.apply(
            reply -> {
              boolean emptyHanded = isTimeout.test(reply);
              timedOut.complete(emptyHanded);
              onReply.accept(emptyHanded && wanted.get() == Ending.ERROR ? UNBLOCKED : reply);
            });
  }

  @Override
  public boolean isParked() {
    return command.isParked() && !timedOut.isDone();
  }

  @Override
  public void stopWaiting() {
    command.stopWaiting();
  }

  /** Tells whether this ended the wait. An element can win the race, and is then delivered. */
  CompletableFuture<Boolean> unblock(Ending ending) {
    if (!isParked() || !wanted.compareAndSet(null, ending)) {
      return completedFuture(false);
    }
    stopWaiting();
    return timedOut;
  }
}
