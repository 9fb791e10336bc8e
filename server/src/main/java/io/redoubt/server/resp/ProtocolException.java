package io.redoubt.server.resp;

import io.redoubt.proto.wire.Reply;

/** The client's bytes are not RESP. It is told why, and then disconnected. */
public final class ProtocolException extends Exception {
  private static final long serialVersionUID = 1;

  ProtocolException(String problem) {
    super(problem, null, false, false);
  }

  Reply reply() {
    return new Reply.Refusal("ERR Protocol error: " + getMessage());
  }
}
