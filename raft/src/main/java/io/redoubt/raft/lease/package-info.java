/** Read rounds, and the lease that lets a leader read without one. */
@NullMarked
package io.redoubt.raft.lease;

import org.jspecify.annotations.NullMarked;
