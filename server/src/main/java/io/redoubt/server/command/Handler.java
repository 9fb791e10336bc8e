package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.util.concurrent.CompletableFuture;

/** What runs a command. Its type says where the command runs. */
public interface Handler {
  /**
   * Runs in a group's state machine: on every replica for a write, so it must be deterministic.
   * Make every check before the first change, since nothing is rolled back.
   */
  @FunctionalInterface
  interface OnData extends Handler {
    Reply run(Context context, Args args);
  }

  /** Runs on the node that received it, and must not block. */
  @FunctionalInterface
  interface OnNode extends Handler {
    CompletableFuture<Reply> run(Args args);
  }
}
