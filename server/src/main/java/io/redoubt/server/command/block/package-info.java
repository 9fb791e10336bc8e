/** Transactions as groups run them. */
@NullMarked
package io.redoubt.server.command.block;

import org.jspecify.annotations.NullMarked;
