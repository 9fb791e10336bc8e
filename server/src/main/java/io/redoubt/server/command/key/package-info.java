/** The commands on keys of any type, and on whole databases. */
@NullMarked
package io.redoubt.server.command.key;

import org.jspecify.annotations.NullMarked;
