package io.redoubt.proto.origin;

import io.redoubt.proto.wire.Bytes;
import java.util.List;

/** What an origin asks of a group. {@code store.proto} explains each kind. */
public sealed interface Request {
  /** Does this node lead the group? */
  record Locate() implements Request {}

  /** Opens a session, after ending the one it replaces, if that is not 0. */
  record Open(long replaces) implements Request {}

  /** A numbered batch for the log. */
  record Write(long session, long number, long confirmed, Bytes commands, boolean more, News news)
      implements Request {
    public Write(long session, long number, long confirmed, Bytes commands, boolean more) {
      this(session, number, confirmed, commands, more, News.NONE);
    }
  }

  /**
   * What a batch says about the session's parked commands.
   *
   * @param heard the letters up to this number may be forgotten
   * @param cancels the tickets of those that should wait no longer
   */
  record News(long heard, List<Long> cancels) {
    public static final News NONE = new News(0, List.of());
  }

  /** Asks for the session's letters after the first {@code heard}. */
  record Listen(long session, long heard) implements Request {}

  /** A batch of read-only commands, for the leader or else for any replica. */
  record Read(Bytes commands, boolean fromReplica) implements Request {
    public Read(Bytes commands) {
      this(commands, false);
    }
  }

  /** Ends a session. */
  record Close(long session) implements Request {}
}
