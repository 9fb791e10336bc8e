/** Publishing from inside another command. */
@NullMarked
package io.redoubt.server.command.channel;

import org.jspecify.annotations.NullMarked;
