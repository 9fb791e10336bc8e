/**
 * Takes locks, renews them and notices their loss. Not for users.
 *
 * <p>A {@code Claim} is one name in one cluster. An {@code Acquisition} gathers claims until it has
 * enough for a {@code Hold}: one for a plain lock, all for several locks, a majority for a Redlock.
 * The acquisition's monitor guards its claims and its hold. Callers and I/O threads both take it,
 * and nothing blocks or runs a user's code under it.
 */
@NullMarked
package io.redoubt.client.internal.lease;

import org.jspecify.annotations.NullMarked;
