/**
 * The command table, and a class for each family of data commands. Part of the deterministic core.
 */
@NullMarked
package io.redoubt.server.command;

import org.jspecify.annotations.NullMarked;
