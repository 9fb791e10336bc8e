/** The scripts that a group has stored. Part of the deterministic core. */
@NullMarked
package io.redoubt.server.script;

import org.jspecify.annotations.NullMarked;
