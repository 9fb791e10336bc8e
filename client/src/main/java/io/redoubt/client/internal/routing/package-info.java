/** Where the cluster's members are, and the connections to them. Not for users. */
@NullMarked
package io.redoubt.client.internal.routing;

import org.jspecify.annotations.NullMarked;
