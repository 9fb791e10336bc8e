package io.redoubt.server.resp;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Handler;

/** Runs on the event loop of the connection that sent it, and must not block. */
@FunctionalInterface
interface OnConnection extends Handler {
  Reply run(Session session, Args args);
}
