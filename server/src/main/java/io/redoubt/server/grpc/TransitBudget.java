package io.redoubt.server.grpc;

import io.redoubt.proto.wire.Reply;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that all gRPC calls may hold for requests that wait and replies not yet sent. */
final class TransitBudget {
  /** Replies up to this size are free, so that clients who hoard the budget stall nobody else's. */
  private static final long FREE_REPLY_BYTES = 256 << 10;

  private final AtomicLong free;

  TransitBudget(long bytes) {
    free = new AtomicLong(bytes);
  }

  static long chargeFor(Reply reply) {
    long weight = Reply.weigh(reply);
    return weight > FREE_REPLY_BYTES ? weight : 0;
  }

  boolean tryTake(long bytes) {
    return bytes == 0 || free.getAndUpdate(left -> left < bytes ? left : left - bytes) >= bytes;
  }

  void release(long bytes) {
    free.addAndGet(bytes);
  }
}
