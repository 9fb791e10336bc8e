/** The encodings of the Set type. */
@NullMarked
package io.redoubt.server.value.set;

import org.jspecify.annotations.NullMarked;
