/** The commands on the bits of strings. Bit 0 is the most significant of the first byte. */
@NullMarked
package io.redoubt.server.command.bitmap;

import org.jspecify.annotations.NullMarked;
