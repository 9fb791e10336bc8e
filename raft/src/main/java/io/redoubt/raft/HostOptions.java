package io.redoubt.raft;

import java.nio.file.Path;
import java.util.function.BiConsumer;

/**
 * What all groups on a node share.
 *
 * @param snapshots the directory under which each group keeps its snapshots
 * @param snapshotLogBytes a group takes a snapshot when its log has grown by this much
 * @param leaseReads false to confirm every read with a quorum
 * @param onFault hears that a replica has stopped for good, as when its disk fails
 */
public record HostOptions(
    Path snapshots,
    long snapshotLogBytes,
    boolean leaseReads,
    BiConsumer<String, Throwable> onFault) {}
