package io.redoubt.server.shard;

import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The data, as a front end sees it: one keyspace, whichever nodes lead its groups. */
public interface Store {
  /** A command that is under way. */
  interface Submitted {
    /** If it waits, now or later, it gets its reply for a timeout. Any thread may call this. */
    void stopWaiting();

    /** Whether it has begun to wait. Any thread may call this. */
    default boolean isParked() {
      return false;
    }
  }

  /** A lane for the commands of one connection. */
  Lane newLane();

  /**
   * Answers a command that {@link Command#maySkipLog} on the calling thread, if this node leads its
   * group under a lease and the group is not busy; otherwise null. Call it only while the
   * connection has no command unanswered.
   */
  @Nullable Reply tryRead(Command command, int database, Args args);

  /** Whether the command's group is full. Only its leader can tell, as a follower may be behind. */
  boolean isKnownFull(Command command, Args args);

  /**
   * Runs a data command that has keys, in order with the lane's other commands. It does not block.
   * {@code onReply} runs once, on any thread, perhaps before this returns; it must not block.
   */
  Submitted submit(Lane lane, Command command, int database, Args args, Consumer<Reply> onReply);

  /**
   * Runs a command that has a {@link Command#gather}. It is in no lane: to keep a connection's
   * order, start it after the earlier commands are answered, and start no other until it is.
   */
  default CompletableFuture<Reply> gather(Command command, int database, Args args) {
    return gather(command, database, args, group -> true, false);
  }

  /**
   * The same over some groups only, and if {@code fromReplicas} by {@link #readReplica}'s rules.
   */
  CompletableFuture<Reply> gather(
      Command command, int database, Args args, IntPredicate covered, boolean fromReplicas);

  /**
   * Runs a read that has keys on this node's replica, which may be stale, or on the leader if this
   * node cannot answer. It is in no lane, as a gather is not.
   */
  CompletableFuture<Reply> readReplica(Command command, int database, Args args);
}
