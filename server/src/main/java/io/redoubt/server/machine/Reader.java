package io.redoubt.server.machine;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Invocation;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.GroupState;
import io.redoubt.server.command.Limits;
import io.redoubt.server.keyspace.AheadOfLogException;
import io.redoubt.server.keyspace.Keyspace;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Runs reads against a group's state, which they never change. The group's lock guards it. */
public final class Reader {
  /** Making a larger reply would hold up an I/O thread, and with it other clients or peers. */
  private static final long MAX_IO_THREAD_REPLY_BYTES = 2 << 20;

  private final GroupState state;
  private final Keyspace keyspace;
  private final GroupConfig config;
  private final Limits ioThreadLimits;

  Reader(GroupState state, GroupConfig config) {
    this.state = state;
    this.keyspace = state.keyspace();
    this.config = config;
    Limits limits = config.limits();
    ioThreadLimits =
        limits.withTransitBytes(Math.min(limits.transitBytes(), MAX_IO_THREAD_REPLY_BYTES));
  }

  /** Runs one read on an I/O thread, or gives null if it needs the log or a worker. */
  public @Nullable Reply read(
      Command command, int database, Args args, LongSupplier now, RandomGenerator random) {
    keyspace.beginRead(now);
    try {
      Context context = new Context(state, ioThreadLimits, config.slots(), random);
      Reply reply = Runner.run(context, command, database, args);
      return context.ranOutOfScratch() ? null : reply;
    } catch (AheadOfLogException e) {
      return null;
    } finally {
      keyspace.end();
    }
  }

  /** Takes a batch as far as it can go. */
  public ReadBatch.Progress read(
      ReadBatch batch, LongSupplier now, RandomGenerator random, boolean onlyFast) {
    if (batch.fromReplica()) {
      keyspace.beginReplicaRead(now);
    } else {
      keyspace.beginRead(now);
    }
    Context context =
        new Context(state, onlyFast ? ioThreadLimits : config.limits(), config.slots(), random);
    try {
      while (!batch.isDone()) {
        Runner.prefetch(keyspace, batch.commands(), batch.answered());
        Reply reply = read(context, batch.commands().get(batch.answered()), onlyFast);
        if (reply == null || (onlyFast && context.ranOutOfScratch())) {
          return ReadBatch.Progress.NEEDS_WORKER;
        }
        batch.add(reply);
      }
      return ReadBatch.Progress.DONE;
    } catch (AheadOfLogException e) {
      return ReadBatch.Progress.NEEDS_LOG;
    } finally {
      keyspace.end();
    }
  }

  private static @Nullable Reply read(Context context, Invocation invocation, boolean onlyFast) {
    try {
      Command command = Runner.COMMANDS.lookup(invocation.args());
      if (command.is(Flag.WRITE)) {
        return new Reply.Refusal("ERR '" + command.name() + "' writes, so it needs a session");
      }
      return onlyFast && !command.is(Flag.FAST)
          ? null
          : Runner.run(context, command, invocation.database(), invocation.args());
    } catch (CommandException refusal) {
      return refusal.reply();
    }
  }
}
