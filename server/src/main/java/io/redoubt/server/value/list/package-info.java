/** The encodings of the List type. */
@NullMarked
package io.redoubt.server.value.list;

import org.jspecify.annotations.NullMarked;
