/** A node's data groups: routing commands to leaders, and what a leader does with them. */
@NullMarked
package io.redoubt.server.shard;

import org.jspecify.annotations.NullMarked;
