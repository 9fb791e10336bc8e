package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

  /**
   * A write that often changes nothing. A leader may then answer it as a read, with no log entry.
   *
   * @param ifUnchanged gives the write's reply if it would change nothing, and otherwise null
   */
  record OftenIdle(OnData write, BiFunction<Context, Args, @Nullable Reply> ifUnchanged)
      implements OnData {
    private static final Reply NEEDS_LOG =
        new Reply.Failure(Reply.Code.TRYAGAIN, "The command has to go through the log");

    @Override
    public Reply run(Context context, Args args) {
      if (context.keyspace().isApplying()) {
        return write.run(context, args);
      }
      Reply reply = ifUnchanged.apply(context, args);
      return reply == null ? NEEDS_LOG : reply;
    }
  }

  /** For a {@link Flag#BLOCKING} command that waits only if its arguments ask for it. */
  record SometimesBlocking(OnData write, Predicate<Args> asksToWait) implements OnData {
    @Override
    public Reply run(Context context, Args args) {
      return write.run(context, args);
    }
  }

  /** Runs on the node that received it, and must not block. */
  @FunctionalInterface
  interface OnNode extends Handler {
    CompletableFuture<Reply> run(Args args);
  }
}
