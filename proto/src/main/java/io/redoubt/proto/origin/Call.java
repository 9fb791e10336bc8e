package io.redoubt.proto.origin;

import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One command on its way to a group. Submit it to a {@link Lane}. */
public abstract class Call {
  /** A large command gets more time, as if it travelled at 8 MB a second. */
  private static final long EXTRA_NANOS_PER_BYTE = 125;

  final int database;
  final boolean writes;
  private final long allowedNanos;
  private long deadlineNanos;
  private volatile boolean impatient;
  private volatile @Nullable Runnable cancelWait;

  // Set by the lane.
  Args args;
  long packedSize;
  boolean bringsScript;
  @Nullable Lane lane;
  long position;
  boolean viaLog;

  /**
   * Creates a call that fails once {@code timeoutNanos} have passed, plus a second for each 8 MB.
   *
   * @param writes false only if the command can never change anything
   */
  protected Call(int database, Args args, boolean writes, long timeoutNanos) {
    this.database = database;
    this.args = args;
    this.writes = writes;
    this.packedSize = Invocation.HEADER_BYTES + args.packedSize();
    this.allowedNanos = timeoutNanos + packedSize * EXTRA_NANOS_PER_BYTE;
    restartClock();
  }

  /** The origin for the group that owns the command's keys. Asked again before each attempt. */
  protected abstract Origin route();

  /** Takes the reply, once. It runs on an origin's thread, so it must neither block nor throw. */
  protected abstract void complete(Reply reply);

  /** Whether every replica may as well run this read. If not, it waits for earlier writes. */
  protected boolean isCheap() {
    return true;
  }

  /**
   * The group lacks the script that this EVALSHA names. Gives its source as a string, or else the
   * call's reply, as a node does for {@code request}. It must not block, and the future must
   * complete on an origin's thread.
   */
  protected CompletableFuture<Reply> findScript(Args request) {
    return CompletableFuture.completedFuture(Scripts.UNKNOWN);
  }

  /**
   * The group has parked the command. This runs on an origin's thread, as {@link #complete} does.
   */
  protected void parked() {}

  /**
   * Ends the command's wait, now or as soon as it is parked. It then completes with its reply for a
   * timeout, or with a real one that came first. Any thread may call this.
   */
  public final void stopWaiting() {
    impatient = true;
    Runnable cancel = cancelWait;
    if (cancel != null) {
      try {
        cancel.run();
      } catch (RejectedExecutionException stopped) {
        // The origin has closed, which ended the call.
      }
    }
  }

  /**
   * False if the wait is no longer wanted. Otherwise {@link #stopWaiting} will run {@code cancel}.
   */
  final boolean startWaiting(Runnable cancel) {
    parked();
    cancelWait = cancel;
    return !impatient;
  }

  /**
   * Makes the call one that stores its script in the group, and then runs {@code resend}. If nobody
   * has the script, {@code giveUp} takes the reply instead.
   */
  final void bringScript(int place, Runnable resend, Consumer<Reply> giveUp) {
    bringsScript = true;
    if (!Scripts.lacksSource(args, place)) {
      resend.run();
      return;
    }
    var unused =
        findScript(Scripts.askForSource(args, place))
            .thenAccept(
                found -> {
                  if (found instanceof Reply.Bulk source) {
                    args = Scripts.withSource(args, place, source.bytes());
                    packedSize = Invocation.HEADER_BYTES + args.packedSize();
                    resend.run();
                  } else if (place > 0 && found.equals(Scripts.UNKNOWN)) {
                    args = Scripts.withUnknownScript(args, place);
                    resend.run();
                  } else {
                    giveUp.accept(found);
                  }
                });
  }

  final long elapsedNanos() {
    return System.nanoTime() - (deadlineNanos - allowedNanos);
  }

  final void restartClock() {
    deadlineNanos = System.nanoTime() + allowedNanos;
  }

  final boolean isExpired(long nowNanos) {
    return nowNanos - deadlineNanos > 0;
  }

  final Lane lane() {
    return requireNonNull(lane);
  }

  /** Ends the present attempt. */
  final void finish(Reply reply) {
    lane().finished(this, reply);
  }
}
