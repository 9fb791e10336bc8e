/** One RocksDB that holds the logs, terms and votes of all groups on a node. */
@NullMarked
package io.redoubt.raft.log;

import org.jspecify.annotations.NullMarked;
