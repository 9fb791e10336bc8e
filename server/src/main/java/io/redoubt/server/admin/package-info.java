/** The commands that a node answers itself, whichever front end they come through. */
@NullMarked
package io.redoubt.server.admin;

import org.jspecify.annotations.NullMarked;
