package io.redoubt.client.internal.stream;

import io.redoubt.proto.origin.Call;
import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.origin.Origin;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.util.function.Consumer;

/**
 * A private lane to the group of one slot, for commands that park or that must not be held up. It
 * takes no place in the window, and replies go straight to the sender on the I/O thread.
 */
public final class Line {
  private final Groups groups;
  private final int slot;
  private final long timeoutNanos;
  private final Lane lane;

  Line(Groups groups, int slot, long timeoutNanos) {
    this.groups = groups;
    this.slot = slot;
    this.timeoutNanos = timeoutNanos;
    this.lane = groups.newLane();
  }

  /** Sends a write. {@code onReply} runs later, and must neither block nor throw. */
  public Call send(Args args, Consumer<Reply> onReply) {
    return send(0, args, onReply);
  }

  Call send(int database, Args args, Consumer<Reply> onReply) {
    Call call =
        new Call(database, args, true, timeoutNanos) {
          @Override
          protected Origin route() {
            return groups.originOf(slot);
          }

          @Override
          protected void complete(Reply reply) {
            onReply.accept(reply);
          }
        };
    lane.submit(call);
    return call;
  }
}
