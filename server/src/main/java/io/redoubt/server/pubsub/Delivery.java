package io.redoubt.server.pubsub;

import io.redoubt.proto.wire.Bytes;
import io.redoubt.server.channel.Message;
import java.util.concurrent.atomic.AtomicInteger;

/** A message on its way to the subscribers of one channel or pattern, whose queues share it. */
public final class Delivery {
  private static final int PLACE_BYTES = 16;

  private final Kind kind;
  private final Bytes name;
  private final Message message;
  private final AtomicInteger queues = new AtomicInteger();

  Delivery(Kind kind, Bytes name, Message message) {
    this.kind = kind;
    this.name = name;
    this.message = message;
  }

  public Kind kind() {
    return kind;
  }

  /** The channel or pattern that was subscribed to. */
  public Bytes name() {
    return name;
  }

  public Message message() {
    return message;
  }

  long weight() {
    return message.weight() + (kind == Kind.PATTERN ? name.length() : 0);
  }

  /** Gives the memory that one more queue takes for it. */
  long enterQueue() {
    return PLACE_BYTES + (queues.getAndIncrement() == 0 ? weight() : 0);
  }

  /** Gives the memory that this frees. */
  long leaveQueue() {
    return PLACE_BYTES + (queues.decrementAndGet() == 0 ? weight() : 0);
  }
}
