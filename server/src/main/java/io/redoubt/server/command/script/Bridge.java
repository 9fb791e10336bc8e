package io.redoubt.server.command.script;

import io.redoubt.proto.slot.Slots;
import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.CommandTable;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Flag;
import io.redoubt.server.command.KeyRange;
import io.redoubt.server.command.Parse;
import io.redoubt.server.script.lua.runtime.Budget;
import io.redoubt.server.script.lua.runtime.Vm;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs one script's commands, and refuses those that it may not run.
 *
 * <p>Nothing is rolled back, so memory is decided up to the script's first write. After that the
 * group may go over its limit by a bounded overdraft, rather than leave the script half done.
 */
final class Bridge implements Vm.Host {
  /** Their answers differ from replica to replica. */
  private static final Set<String> LOCAL_TO_REPLICA = Set.of("object|idletime", "object|freq");

  /** Ends a script that has changed nothing, so that it can come again when there is room. */
  static final class HandBack extends RuntimeException {
    private static final long serialVersionUID = 1;

    private HandBack() {
      super(null, null, false, false);
    }
  }

  private final Context context;
  private final List<Bytes> keys;
  private final Shebang flags;
  private final boolean readOnly;
  private @Nullable Set<Integer> declaredSlots;
  private int database;
  private boolean hasWritten;

  /** Whether replies reach the script in the shapes of RESP3. */
  boolean resp3;

  Bridge(Context context, List<Bytes> keys, Shebang flags, boolean readOnly) {
    if (readOnly && flags.isPresent() && !flags.noWrites()) {
      throw new CommandException(
          "ERR Can not execute a script with write flag using *_ro command.");
    }
    this.context = context;
    this.keys = keys;
    this.flags = flags;
    this.readOnly = readOnly || flags.noWrites();
    database = context.databaseNumber();
  }

  @Override
  public long seed() {
    return context.random().nextLong();
  }

  /** A script with a shebang is refused before it starts if the store is full. */
  void admit() {
    if (flags.allowsOom()) {
      allowOverdraft();
    } else if (flags.isPresent() && !readOnly) {
      awaitEviction();
      context.reserve(0);
    }
  }

  boolean hasWritten() {
    return hasWritten;
  }

  /** An error is a {@link Reply.Refusal}. */
  Reply call(Args args, Budget budget) {
    try {
      Command command = ScriptTable.lookup(args);
      if (command.is(Flag.NOSCRIPT) || LOCAL_TO_REPLICA.contains(command.name())) {
        throw ScriptTable.notAllowed();
      }
      if (command.name().equals("select")) {
        database = Parse.database(args.get(1));
        return Reply.OK;
      }
      checkReach(command, args);
      return command.is(Flag.WRITE) ? write(command, args, budget) : run(command, args, budget);
    } catch (CommandException refusal) {
      return refusal.reply();
    }
  }

  private Reply write(Command command, Args args, Budget budget) {
    if (readOnly) {
      throw new CommandException("ERR Write commands are not allowed from read-only scripts.");
    }
    if (!hasWritten) {
      awaitEviction();
    }
    long footprint = context.keyspace().footprint();
    Reply reply = run(command, args, budget);
    if (reply instanceof Reply.Failure) {
      throw new HandBack();
    }
    if (!hasWritten && !(reply instanceof Reply.Refusal)) {
      hasWritten = true;
      context.allowScratch(budget.maxBytes());
      allowOverdraft();
    }
    budget.scan(Math.max(0, context.keyspace().footprint() - footprint));
    return reply;
  }

  private Reply run(Command command, Args args, Budget budget) {
    budget.spend(CommandCosts.steps(command, args, context.keyspace().database(database)));
    Reply reply = context.runInner(command, database, args);
    budget.scan(context.releaseScratch());
    return reply;
  }

  /** With several groups, what works must not depend on which slots happen to share one. */
  private void checkReach(Command command, Args args) {
    if (command.gather() != null && !context.ownsAllSlots()) {
      throw CommandException.concernsEveryGroup(command.name(), "a script");
    }
    KeyRange range = command.keys();
    for (int i = range.firstIn(args); i != 0; i = range.after(i, args)) {
      if (!isDeclared(args.get(i)) && !context.ownsAllSlots()) {
        throw new CommandException(
            "ERR Script attempted to access the undeclared key '"
                + CommandTable.echo(args.get(i), CommandTable.MAX_ECHOED_BYTES)
                + "'; declare it, or give it the hash tag of a declared key");
      }
    }
  }

  private boolean isDeclared(Bytes key) {
    if (!keys.isEmpty() && keys.get(0).equals(key)) {
      return true;
    }
    if (declaredSlots == null) {
      declaredSlots = keys.stream().map(Slots::of).collect(Collectors.toSet());
    }
    return declaredSlots.contains(Slots.of(key));
  }

  private void awaitEviction() {
    if (context.needsEviction()) {
      throw new HandBack();
    }
  }

  private void allowOverdraft() {
    context.allowOverdraft(context.limits().overdraftBytes());
  }
}
