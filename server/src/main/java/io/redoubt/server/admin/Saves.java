package io.redoubt.server.admin;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.cluster.Admin;
import io.redoubt.server.command.CommandException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** SAVE and BGSAVE. Writes are durable without them: a snapshot only shortens the log. */
final class Saves {
  private static final Logger LOG = LoggerFactory.getLogger(Saves.class);

  private final Admin admin;
  private final AtomicBoolean inBackground = new AtomicBoolean();
  private volatile boolean lastFailed;

  Saves(Admin admin) {
    this.admin = admin;
  }

  CompletableFuture<Reply> save() {
    return admin
        .snapshot()
        .whenComplete((done, failure) -> lastFailed = failure != null)
        .thenApply(done -> Reply.OK);
  }

  Reply saveInBackground(Args args) {
    if (args.size() > 2 || (args.size() == 2 && !args.get(1).is("schedule"))) {
      throw CommandException.syntax();
    }
    if (!inBackground.compareAndSet(false, true)) {
      throw new CommandException("ERR Background save already in progress");
    }
    var unused =
        save()
            .whenComplete(
                (done, failure) -> {
                  inBackground.set(false);
                  if (failure != null) {
                    LOG.warn("BGSAVE failed: {}", failure.getMessage());
                  }
                });
    return new Reply.Status("Background saving started");
  }

  boolean isSavingInBackground() {
    return inBackground.get();
  }

  boolean lastFailed() {
    return lastFailed;
  }
}
