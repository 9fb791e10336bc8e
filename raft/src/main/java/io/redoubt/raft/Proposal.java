package io.redoubt.raft;

/** Hears how a proposed entry ended: exactly one method runs, once, and must not block. */
public interface Proposal<R> {
  /** The entry is on a majority of disks, and applied here. */
  void applied(R result);

  /** The entry never entered the log. */
  void refused();

  /** The entry may or may not be applied. */
  void lost();
}
