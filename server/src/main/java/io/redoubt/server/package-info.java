/** Configuration and wiring of a node. */
@NullMarked
package io.redoubt.server;

import org.jspecify.annotations.NullMarked;
