/** Authenticated gRPC streams between peers, shared by all groups. */
@NullMarked
package io.redoubt.raft.transport;

import org.jspecify.annotations.NullMarked;
