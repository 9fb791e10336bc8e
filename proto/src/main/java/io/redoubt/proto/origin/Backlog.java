package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Packer;
import io.redoubt.proto.wire.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Calls that have not been sent, or whose sending certainly had no effect. Origin thread only. */
final class Backlog {
  private static final Reply HELD =
      new Reply.Failure(Reply.Code.TRYAGAIN, "An earlier command did not run, so neither did this");

  private final Deque<Call> calls = new ArrayDeque<>();
  private final Reply timedOut;

  Backlog(Reply timedOut) {
    this.timedOut = timedOut;
  }

  int size() {
    return calls.size();
  }

  boolean isEmpty() {
    return calls.isEmpty();
  }

  /** Whether waiting for more calls would not make the next batch any larger. */
  boolean fillsBatch() {
    if (calls.size() >= Invocation.MAX_BATCH_COMMANDS) {
      return true;
    }
    // Judged by the first call, since a sum would have to be kept up at every change.
    return !calls.isEmpty()
        && calls.size() * calls.getFirst().packedSize >= Invocation.MAX_BATCH_BYTES;
  }

  void add(Call call) {
    calls.add(call);
  }

  /** Puts calls back ahead of the rest. */
  void putBack(List<Call> earlier) {
    for (int i = earlier.size() - 1; i >= 0; i--) {
      calls.addFirst(earlier.get(i));
    }
  }

  /** Takes as many calls as fit in a batch, or a single larger one. May return none. */
  List<Call> takeBatch() {
    List<Call> batch = new ArrayList<>(Math.min(calls.size(), Invocation.MAX_BATCH_COMMANDS));
    long now = System.nanoTime();
    long bytes = 0;
    while (!calls.isEmpty() && batch.size() < Invocation.MAX_BATCH_COMMANDS) {
      if (!batch.isEmpty() && bytes + calls.getFirst().packedSize > Invocation.MAX_BATCH_BYTES) {
        break;
      }
      Call call = calls.removeFirst();
      if (call.isExpired(now)) {
        call.finish(timedOut);
      } else if (call.lane().isHeld()) {
        call.finish(HELD);
      } else {
        batch.add(call);
        bytes += call.packedSize;
      }
    }
    return batch;
  }

  static Bytes pack(List<Call> batch) {
    long bytes = 0;
    for (Call call : batch) {
      bytes += call.packedSize;
    }
    Packer out = new Packer(Math.toIntExact(bytes));
    for (Call call : batch) {
      new Invocation(call.lane().id, call.database, call.args).packInto(out);
    }
    return out.toBytes();
  }

  void expire(long nowNanos) {
    for (int left = calls.size(); left > 0; left--) {
      Call call = calls.removeFirst();
      if (call.isExpired(nowNanos)) {
        call.finish(timedOut);
      } else {
        calls.add(call);
      }
    }
  }

  void failAll(Reply failure) {
    while (!calls.isEmpty()) {
      calls.removeFirst().finish(failure);
    }
  }
}
