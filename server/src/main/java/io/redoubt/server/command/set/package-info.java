/** The commands of the Set type. */
@NullMarked
package io.redoubt.server.command.set;

import org.jspecify.annotations.NullMarked;
