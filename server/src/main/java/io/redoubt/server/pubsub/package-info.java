/** A node's subscribers, and the passing of messages between nodes. None of it is replicated. */
@NullMarked
package io.redoubt.server.pubsub;

import org.jspecify.annotations.NullMarked;
