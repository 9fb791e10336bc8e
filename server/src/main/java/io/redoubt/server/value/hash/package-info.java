/** The encodings of the Hash type. */
@NullMarked
package io.redoubt.server.value.hash;

import org.jspecify.annotations.NullMarked;
