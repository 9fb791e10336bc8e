package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A numbered batch of a session, and the calls that wait for its replies. Origin thread only. */
final class Batch {
  /**
   * Fixed when the batch is made. With a newer {@code confirmed}, a repeat would claim to know of
   * commands handed back since, and its own could overtake them.
   */
  final Request.Write request;

  /** A sending of this batch awaits its answer. */
  boolean inFlight;

  /** An earlier sending ended with anything but a refusal. */
  boolean maybeApplied;

  /** A call is taken out when it ends, which may be ahead of its batch. */
  private final @Nullable Call[] calls;

  Batch(Request.Write request, List<Call> calls) {
    this.request = request;
    this.calls = calls.toArray(Call[]::new);
  }

  int size() {
    return calls.length;
  }

  /** Whether it has had no effect, and is no part of a large command whose start may have had. */
  boolean canBeWithdrawn() {
    return !inFlight
        && !maybeApplied
        && !request.more()
        && waiting().allMatch(call -> call.packedSize <= Invocation.MAX_BATCH_BYTES);
  }

  Stream<Call> waiting() {
    return Arrays.stream(calls).filter(Objects::nonNull);
  }

  /** Null if the call has ended. */
  @Nullable Call take(int index) {
    Call call = calls[index];
    calls[index] = null;
    return call;
  }

  void finish(int index, Reply reply) {
    Call call = take(index);
    if (call != null) {
      call.finish(reply);
    }
  }

  /** Ends some calls without their replies, and tells whether there were any. */
  boolean failAsUnknown(Reply forWrites, Reply forReads, Predicate<Call> which) {
    boolean any = false;
    for (int i = 0; i < calls.length; i++) {
      Call call = calls[i];
      if (call != null && which.test(call)) {
        finish(i, call.writes ? forWrites : forReads);
        any = true;
      }
    }
    return any;
  }
}
