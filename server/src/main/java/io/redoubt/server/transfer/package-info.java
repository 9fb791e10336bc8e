/** The operator's side of backup, restore and import. It reaches the cluster as a client. */
@NullMarked
package io.redoubt.server.transfer;

import org.jspecify.annotations.NullMarked;
