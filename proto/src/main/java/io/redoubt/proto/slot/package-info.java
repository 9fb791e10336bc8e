/** The rule that takes a key to its slot, and a slot to its group. */
@NullMarked
package io.redoubt.proto.slot;

import org.jspecify.annotations.NullMarked;
