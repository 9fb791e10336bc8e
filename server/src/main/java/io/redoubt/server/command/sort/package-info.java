/** SORT and SORT_RO. */
@NullMarked
package io.redoubt.server.command.sort;

import org.jspecify.annotations.NullMarked;
