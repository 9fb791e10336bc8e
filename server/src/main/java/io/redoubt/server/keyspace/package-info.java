/**
 * Keys, deadlines, scanning, and the record of what changed since the last snapshot. Part of the
 * deterministic core.
 */
@NullMarked
package io.redoubt.server.keyspace;

import org.jspecify.annotations.NullMarked;
