package io.redoubt.server.resp;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Handler;
import java.util.concurrent.CompletableFuture;

/**
 * Starts on the event loop of the connection that sent it, and must not block. It runs alone, and
 * may touch the session only on that loop.
 */
@FunctionalInterface
interface OnConnectionLater extends Handler {
  CompletableFuture<Reply> run(Session session, Args args);
}
