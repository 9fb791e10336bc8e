package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.util.concurrent.CompletableFuture;

/** Makes one reply for a whole-keyspace command from the replies of the groups. */
@FunctionalInterface
public interface Gather {
  CompletableFuture<Reply> run(Groups groups, Args args);

  /** Runs data commands in chosen groups, in the caller's database. */
  interface Groups {
    int count();

    /** Whether the group's keys belong in a listing. In cluster mode a node lists only its own. */
    default boolean covers(int group) {
      return true;
    }

    /** The future never fails: trouble is a {@link Reply.Refusal} or a {@link Reply.Failure}. */
    CompletableFuture<Reply> run(int group, Args args);
  }
}
