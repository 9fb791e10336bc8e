package io.redoubt.server.wait;

/** Whether a session's origin is there to take what its waiters are given. */
public enum Presence {
  PRESENT,
  /**
   * The new leader has not heard from it yet. It may have died with the old one, so its waiters get
   * nothing; or it may be on its way, so nobody overtakes them.
   */
  EXPECTED,
  /** Its waiters are skipped, but keep their places. */
  AWAY
}
