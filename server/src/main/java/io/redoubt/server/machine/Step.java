package io.redoubt.server.machine;

import io.redoubt.proto.origin.Request;
import io.redoubt.server.keyspace.KeyPlace;
import java.util.List;

/** One thing that a log entry tells the state machine to do. */
public sealed interface Step {
  /** Does nothing but bring the log's time up to date. */
  Step TICK = new Expire(List.of());

  /** An origin's {@code Open}, {@code Write} or {@code Close}. */
  record FromOrigin(Request request) implements Step {}

  /** Removes those of the keys that have expired by the entry's time. */
  record Expire(List<KeyPlace> keys) implements Step {}

  /** Evicts those keys, in order, until the data take no more than {@code targetBytes}. */
  record Evict(long targetBytes, List<KeyPlace> keys) implements Step {}

  /** Ends the sessions last used before a log time. */
  record EndIdleSessions(long usedBefore) implements Step {}

  /** Says whether the origin of a session with waiters is there. */
  record Attend(long session, boolean present) implements Step {}

  /** Takes on a configuration, unless a newer one is in force. */
  record Configure(GroupConfig config) implements Step {}
}
