/** What a node counts and times as it works. Cheap enough for the path of every command. */
@NullMarked
package io.redoubt.server.metrics;

import org.jspecify.annotations.NullMarked;
