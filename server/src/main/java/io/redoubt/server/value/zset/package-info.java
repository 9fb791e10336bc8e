/** The encodings of the SortedSet type. */
@NullMarked
package io.redoubt.server.value.zset;

import org.jspecify.annotations.NullMarked;
