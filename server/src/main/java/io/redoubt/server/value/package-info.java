/** The data types and their encodings. Part of the deterministic core. */
@NullMarked
package io.redoubt.server.value;

import org.jspecify.annotations.NullMarked;
