/** Lua 5.1's standard libraries, less all that reaches outside a run, and {@code bit}. */
@NullMarked
package io.redoubt.server.script.lua.library;

import org.jspecify.annotations.NullMarked;
