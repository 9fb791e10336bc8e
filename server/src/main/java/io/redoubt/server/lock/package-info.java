/** Holds, their leases and fencing tokens. They are replicated state, apart from the keys. */
@NullMarked
package io.redoubt.server.lock;

import org.jspecify.annotations.NullMarked;
