/** The encodings of lists. */
@NullMarked
package io.redoubt.server.value.list;

import org.jspecify.annotations.NullMarked;
