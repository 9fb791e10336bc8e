package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.proto.wire.Scripts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commands that must take effect in the order submitted: those of one connection, or of one slot.
 *
 * <p>Invariant: the calls in flight all travel the same ordered path, which is one group's log or
 * one group's read queue. A call that needs another path waits for them. When a group hands a call
 * back, it hands back the lane's later calls too, and the lane sends them all again in order.
 *
 * <p>Any thread may call this class.
 */
public final class Lane {
  /** A read behind a write follows it through the log to save a round, but a long run does not. */
  private static final int MAX_READS_BEHIND_WRITE = 64;

  final long id;
  private final Deque<Call> waiting = new ArrayDeque<>(0);
  private final List<Call> handedBack = new ArrayList<>(0);
  private @Nullable Origin origin;
  private boolean viaLog;
  private int readsBehindWrite;
  private int inFlight;
  private long submitted;
  private volatile boolean rewinding;
  private volatile boolean closed;

  /** {@code id} tells this lane from the others that share its origins. */
  public Lane(long id) {
    this.id = id;
  }

  public synchronized void submit(Call call) {
    call.lane = this;
    call.position = submitted++;
    if (!waiting.isEmpty() || !tryStart(call, false)) {
      waiting.add(call);
    }
  }

  /** Calls that have not been sent yet fail with {@code TRYAGAIN}, and so do later ones. */
  public void close() {
    closed = true;
  }

  /** Whether origins must hand back this lane's calls rather than send them. */
  boolean isHeld() {
    return rewinding || closed;
  }

  private boolean tryStart(Call call, boolean withFullTime) {
    Origin target = call.route();
    if (inFlight == 0) {
      origin = target;
      // A read that is too large for one frame needs the log's staging.
      viaLog = needsLog(call);
    } else if (rewinding || !target.equals(origin) || !fitsPath(call)) {
      return false;
    }
    readsBehindWrite = call.writes || !viaLog ? 0 : readsBehindWrite + 1;
    inFlight++;
    call.viaLog = viaLog;
    if (withFullTime) {
      call.restartClock();
    }
    target.enqueue(call);
    return true;
  }

  private boolean fitsPath(Call call) {
    if (needsLog(call)) {
      return viaLog;
    }
    return !viaLog || (call.isCheap() && readsBehindWrite < MAX_READS_BEHIND_WRITE);
  }

  private static boolean needsLog(Call call) {
    return call.writes || call.bringsScript || call.packedSize > Invocation.MAX_BATCH_BYTES;
  }

  void finished(Call call, Reply reply) {
    boolean again =
        reply instanceof Reply.Failure failure
            && failure.code() == Reply.Code.TRYAGAIN
            && !closed
            && !call.isExpired(System.nanoTime());
    int missingScript = again ? Scripts.placeOfMissing(reply) : -1;
    if (missingScript >= 0) {
      // The call stays in flight while its source is found, so the later ones stay behind it.
      rewinding = true;
      call.bringScript(
          missingScript, () -> settle(call, reply, true), last -> settle(call, last, false));
    } else {
      settle(call, reply, again);
    }
  }

  private void settle(Call call, Reply reply, boolean again) {
    if (!again) {
      // First, so that the owner can close the lane before its next call starts.
      call.complete(reply);
    }
    synchronized (this) {
      if (again) {
        handedBack.add(call);
        rewinding = true;
      }
      if (--inFlight == 0) {
        resume(!rewinding && !(reply instanceof Reply.Failure));
      }
    }
  }

  /** A call that only waited its turn behind others that succeeded gets its full time. */
  private void resume(boolean healthy) {
    if (rewinding) {
      handedBack.sort(Comparator.comparingLong(call -> -call.position));
      handedBack.forEach(waiting::addFirst);
      handedBack.clear();
      rewinding = false;
    }
    while (!waiting.isEmpty() && tryStart(waiting.getFirst(), healthy)) {
      waiting.removeFirst();
    }
  }
}
