/** A node's part in a backup: fixing one point in all groups, and streaming it out. */
@NullMarked
package io.redoubt.server.backup;

import org.jspecify.annotations.NullMarked;
