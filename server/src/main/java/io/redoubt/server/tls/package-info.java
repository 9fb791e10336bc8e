/** A node's certificate and key, and the small certificate authority that can issue them. */
@NullMarked
package io.redoubt.server.tls;

import org.jspecify.annotations.NullMarked;
