/** The commands of the List type. */
@NullMarked
package io.redoubt.server.command.list;

import org.jspecify.annotations.NullMarked;
