/**
 * Turns Lua 5.1 source into a tree of nodes that run themselves. Variables are resolved to slots. A
 * tree never changes, so runs and threads share it.
 */
@NullMarked
package io.redoubt.server.script.lua.compiler;

import org.jspecify.annotations.NullMarked;
