package io.redoubt.server.channel;

import io.redoubt.proto.wire.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * The messages that one log entry publishes. They are not replicated state: every replica empties
 * its outbox after each entry, and only the leader that logged the entry sends them on. So nothing
 * that a command answers or writes may depend on this class. The group's lock guards it.
 */
public final class Outbox {
  /** An entry's messages beyond this weight are dropped. */
  public static final long MAX_BYTES = 16 << 20;

  private List<Message> messages = new ArrayList<>();
  private long bytes;

  /** Neither argument may change afterwards. */
  public void add(Bytes channel, Bytes payload) {
    add(new Message(channel, payload, false));
  }

  public void add(Message message) {
    if (!message.isTooLarge() && bytes + message.weight() <= MAX_BYTES) {
      bytes += message.weight();
      messages.add(message);
    }
  }

  /** The messages since the last call, in order. */
  public List<Message> take() {
    if (messages.isEmpty()) {
      return List.of();
    }
    List<Message> taken = messages;
    messages = new ArrayList<>();
    bytes = 0;
    return taken;
  }
}
