/** The LOCK.* commands. */
@NullMarked
package io.redoubt.server.command.lock;

import org.jspecify.annotations.NullMarked;
