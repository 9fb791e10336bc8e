/**
 * A group's state machine: the log's format, sessions, and running commands. Part of the
 * deterministic core.
 */
@NullMarked
package io.redoubt.server.machine;

import org.jspecify.annotations.NullMarked;
