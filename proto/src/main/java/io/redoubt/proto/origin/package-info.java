/**
 * The sending side of the batch protocol, shared by the SDK and by nodes: sessions, batching,
 * retries and lanes.
 */
@NullMarked
package io.redoubt.proto.origin;

import org.jspecify.annotations.NullMarked;
