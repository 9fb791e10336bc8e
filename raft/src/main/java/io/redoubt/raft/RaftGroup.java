package io.redoubt.raft;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** This node's replica of one group. Any thread may call it, and no method blocks for long. */
public interface RaftGroup<R> {
  /** An entry larger than a frame would stall its group for good. */
  int MAX_ENTRY_BYTES = 4 << 20;

  /**
   * The term in which this replica serves, or 0. It serves when it leads, has applied all earlier
   * terms, has outwaited its predecessor's lease, and its clock agrees with a majority's.
   */
  long servingTerm();

  /** Appends an entry, which must not be changed afterwards. Refused unless serving. */
  void propose(byte[] entry, Proposal<R> proposal);

  /** Whether the state machine, read from now on, holds every entry acknowledged so far. */
  boolean holdsLease();

  /** Starts a round toward a lease, if this replica leads and could use one. */
  void seekLease();

  /**
   * Makes sure of what {@link #holdsLease} promises, by a quorum round that starts after this call.
   * The callback gets false if this replica does not lead.
   */
  void confirmLeadership(Consumer<Boolean> callback);

  /** Completes when a snapshot holds all that was applied before this call. */
  CompletableFuture<?> snapshot();

  /** How many replicas are known to have applied an entry. Peers report twice a second. */
  int replicasThatApplied(long index);

  GroupStatus status();
}
