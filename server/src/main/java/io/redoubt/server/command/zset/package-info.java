/** The commands of the SortedSet type. */
@NullMarked
package io.redoubt.server.command.zset;

import org.jspecify.annotations.NullMarked;
