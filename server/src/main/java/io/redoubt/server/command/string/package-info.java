/** The commands on strings, counters included. */
@NullMarked
package io.redoubt.server.command.string;

import org.jspecify.annotations.NullMarked;
