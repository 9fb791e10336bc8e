/** The commands of lists. */
@NullMarked
package io.redoubt.server.command.list;

import org.jspecify.annotations.NullMarked;
