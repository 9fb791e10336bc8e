/** The {@code redoubt} command: its options, its subcommands and its log. */
@NullMarked
package io.redoubt.server.cli;

import org.jspecify.annotations.NullMarked;
