/** Groups built on SOFAJRaft. No other package imports it. */
@NullMarked
package io.redoubt.raft.jraft;

import org.jspecify.annotations.NullMarked;
