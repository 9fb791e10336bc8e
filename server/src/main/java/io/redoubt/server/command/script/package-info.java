/** EVAL and SCRIPT, and all that joins Lua to the data commands. */
@NullMarked
package io.redoubt.server.command.script;

import org.jspecify.annotations.NullMarked;
