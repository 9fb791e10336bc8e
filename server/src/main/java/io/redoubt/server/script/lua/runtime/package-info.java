/**
 * Lua 5.1's values, operators and budgets. All that a script can observe, the point at which a
 * budget ends included, is the same on every machine and JDK.
 *
 * <p>A value is null for nil, a {@code Boolean}, a {@code Double}, a {@code String} with one
 * character for each byte, or a {@code LuaObject}. A call's results are one value, or an {@code
 * Object[]} of any number.
 */
@NullMarked
package io.redoubt.server.script.lua.runtime;

import org.jspecify.annotations.NullMarked;
