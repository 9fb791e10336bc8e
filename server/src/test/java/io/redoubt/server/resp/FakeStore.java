package io.redoubt.server.resp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.redoubt.proto.origin.Lane;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.shard.Store;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Holds each command until the test answers it. */
final class FakeStore implements Store {
  record Started(int database, Args args, Consumer<Reply> onReply) {
    void answer(Reply reply) {
      onReply.accept(reply);
    }
  }

  final BlockingQueue<Started> started = new LinkedBlockingQueue<>();

  /** What {@link #tryRead} answers. */
  volatile Reply localRead;

  volatile boolean full;

  Started next() throws InterruptedException {
    Started next = started.poll(30, SECONDS);
    assertThat(next).as("the next command").isNotNull();
    return next;
  }

  @Override
  public Lane newLane() {
    return new Lane(0);
  }

  @Override
  public Reply tryRead(Command command, int database, Args args) {
    return localRead;
  }

  @Override
  public boolean isKnownFull(Command command, Args args) {
    return full;
  }

  @Override
  public Submitted submit(
      Lane lane, Command command, int database, Args args, Consumer<Reply> onReply) {
    started.add(new Started(database, args, onReply));
    return () -> onReply.accept(Reply.NIL);
  }

  @Override
  public CompletableFuture<Reply> readReplica(Command command, int database, Args args) {
    return gather(command, database, args);
  }

  @Override
  public CompletableFuture<Reply> gather(
      Command command, int database, Args args, IntPredicate covered, boolean fromReplicas) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    started.add(new Started(database, args, reply::complete));
    return reply;
  }
}
