/** Carries commands to the cluster and their replies back. Not for users. */
@NullMarked
package io.redoubt.client.internal.stream;

import org.jspecify.annotations.NullMarked;
