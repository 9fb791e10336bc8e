package io.redoubt.client.internal.stream;

import io.redoubt.client.error.RedoubtException;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A command that is ready to send.
 *
 * @param writes false only if it can never change anything
 * @param fromReplica whether it is a read that a follower may answer
 * @param slot where its first key lives, or {@link #ANY_NODE}
 * @param decoder reads a reply that is no error; it may run a user's code
 * @param refused turns the text of an error reply into what is thrown
 * @param script the source, if the command is an EVALSHA
 */
public record Command<R extends @Nullable Object>(
    String name,
    Args args,
    boolean writes,
    boolean fromReplica,
    int slot,
    Function<Reply, R> decoder,
    Function<String, RedoubtException> refused,
    @Nullable Bytes script) {
  /** No one group can run the command, so a node has to. */
  public static final int ANY_NODE = -1;

  public Command {
    if (args.size() > Invocation.MAX_ARGS
        || args.packedSize() > Invocation.MAX_COMMAND_BYTES - Invocation.HEADER_BYTES) {
      throw new IllegalArgumentException(
          "%s is too large: a command may have %d parts and %d bytes"
              .formatted(name, Invocation.MAX_ARGS, Invocation.MAX_COMMAND_BYTES));
    }
  }
}
