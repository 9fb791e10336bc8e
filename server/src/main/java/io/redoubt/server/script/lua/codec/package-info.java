/** The libraries that turn values into bytes and back: cjson, cmsgpack and struct. */
@NullMarked
package io.redoubt.server.script.lua.codec;

import org.jspecify.annotations.NullMarked;
