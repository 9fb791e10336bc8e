package io.redoubt.raft;

import org.jspecify.annotations.Nullable;

/**
 * A replica's view of its group.
 *
 * @param snapshotMillis when this process last finished a snapshot of the group, or 0
 * @param lagEntries how far ahead the foremost replica was at its last ping
 */
public record GroupStatus(
    @Nullable String leader,
    boolean serving,
    long term,
    long appliedIndex,
    long firstLogIndex,
    long snapshotIndex,
    long snapshotMillis,
    long lagEntries,
    int unreachableReplicas) {}
