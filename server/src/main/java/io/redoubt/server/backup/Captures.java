package io.redoubt.server.backup;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.backup.v1.CaptureResponse;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.Gathers;
import io.redoubt.server.machine.BackupCommands;
import io.redoubt.server.shard.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** Captures all groups at one instant, by pausing them all first. */
final class Captures {
  /** No group has this row. It only lets {@link Store#gather} send a write to each of them. */
  private static final Command IN_EVERY_GROUP =
      new Family("backup")
          .gathered(
              "backup", 1, Gathers.read(Reply::array), (context, args) -> Reply.OK, Flag.WRITE);

  private final Store store;

  Captures(Store store) {
    this.store = store;
  }

  /** Fails with a {@link CommandException} that gives the reason. */
  CompletableFuture<CaptureResponse> take() {
    long id = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);
    // A capture with no pause does nothing. It goes first, so that a group which is down, or a
    // session that has yet to open, keeps no other group paused.
    return inEveryGroup(BackupCommands.CAPTURE, id)
        .thenCompose(reachable -> inEveryGroup(BackupCommands.PAUSE, id))
        .thenCompose(paused -> inEveryGroup(BackupCommands.CAPTURE, id))
        .thenApply(
            replies -> {
              if (replies.contains(Reply.NIL)) {
                throw new CommandException("the groups did not all answer within the pause");
              }
              return CaptureResponse.newBuilder().setId(id).build();
            });
  }

  private CompletableFuture<List<Reply>> inEveryGroup(String command, long id) {
    return store
        .gather(IN_EVERY_GROUP, 0, Args.ofText(command, Long.toString(id)))
        .thenApply(
            reply -> {
              if (reply instanceof Reply.Failure failure) {
                throw new CommandException(failure.detail());
              }
              return Gathers.items(reply);
            });
  }
}
