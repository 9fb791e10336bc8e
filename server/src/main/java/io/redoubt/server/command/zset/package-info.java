/** The commands of sorted sets. */
@NullMarked
package io.redoubt.server.command.zset;

import org.jspecify.annotations.NullMarked;
