/** How a gRPC call presents the password. */
@NullMarked
package io.redoubt.proto.auth;

import org.jspecify.annotations.NullMarked;
