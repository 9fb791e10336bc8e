/** Commands that are parked until something changes. They are replicated state. */
@NullMarked
package io.redoubt.server.wait;

import org.jspecify.annotations.NullMarked;
