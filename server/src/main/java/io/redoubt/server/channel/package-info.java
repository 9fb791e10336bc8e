/** Published messages, and the way by which they leave a state machine. */
@NullMarked
package io.redoubt.server.channel;

import org.jspecify.annotations.NullMarked;
