/** Incremental snapshots of a state machine in RocksDB. */
@NullMarked
package io.redoubt.server.snapshot;

import org.jspecify.annotations.NullMarked;
