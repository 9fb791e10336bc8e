/**
 * The Java SDK. Start at {@link io.redoubt.client.Redoubt}.
 *
 * <p>Commands come in families, each a pair of interfaces. The asynchronous one defines a command:
 * its arguments and how to read its reply. The blocking one documents it, and waits for the other.
 */
@NullMarked
package io.redoubt.client;

import org.jspecify.annotations.NullMarked;
