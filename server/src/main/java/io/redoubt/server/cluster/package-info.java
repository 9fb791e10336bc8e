/** The cluster's members, map and settings, and the meta group that holds them. */
@NullMarked
package io.redoubt.server.cluster;

import org.jspecify.annotations.NullMarked;
