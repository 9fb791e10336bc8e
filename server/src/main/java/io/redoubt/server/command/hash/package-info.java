/** The commands of the Hash type. */
@NullMarked
package io.redoubt.server.command.hash;

import org.jspecify.annotations.NullMarked;
