package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Bytes;

/** What an origin asks of a group. {@code store.proto} explains each kind. */
public sealed interface Request {
  /** Does this node lead the group? */
  record Locate() implements Request {}

  /** Opens a session, after ending the one it replaces, if that is not 0. */
  record Open(long replaces) implements Request {}

  /** A numbered batch for the log. */
  record Write(long session, long number, long confirmed, Bytes commands, boolean more)
      implements Request {}

  /** A batch of read-only commands. */
  record Read(Bytes commands) implements Request {}

  /** Ends a session. */
  record Close(long session) implements Request {}
}
