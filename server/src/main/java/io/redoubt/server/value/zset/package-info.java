/** The encodings of sorted sets. */
@NullMarked
package io.redoubt.server.value.zset;

import org.jspecify.annotations.NullMarked;
