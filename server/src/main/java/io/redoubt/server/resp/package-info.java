/**
 * The Redis protocol, RESP2 and RESP3.
 *
 * <p>Bytes go from a {@code Connection} through its {@code RequestParser} to its {@code Pipeline},
 * which runs the commands and hands their replies, in order, to its {@code Output}. All of these
 * belong to the connection's event loop.
 */
@NullMarked
package io.redoubt.server.resp;

import org.jspecify.annotations.NullMarked;
