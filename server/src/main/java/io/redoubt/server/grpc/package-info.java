/** The gRPC front end. */
@NullMarked
package io.redoubt.server.grpc;

import org.jspecify.annotations.NullMarked;
