package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Reply;
import java.util.List;

/** How one sending of a {@link Request} ended. */
public sealed interface Answer {
  /** The node leads the group. */
  record Leading(long term) implements Answer {}

  /** The session is open. */
  record Opened(long session) implements Answer {}

  /** The commands' replies, in order. */
  record Replies(List<Reply> replies) implements Answer {}

  /** The batch breaks the protocol. Its stream, and its session if it has one, end. */
  record Malformed(String reason) implements Answer {}

  /** The request did not get through. */
  enum Problem implements Answer {
    /** This sending had no effect. */
    REFUSED,
    /** This sending may or may not take effect. */
    LOST,
    /** The session has ended; this sending had no effect. */
    NO_SESSION
  }
}
