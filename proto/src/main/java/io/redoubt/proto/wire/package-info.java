/** Commands and replies as values, and the packed form they take in batches and in the log. */
@NullMarked
package io.redoubt.proto.wire;

import org.jspecify.annotations.NullMarked;
