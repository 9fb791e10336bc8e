package io.redoubt.server.command.key;

import static io.redoubt.server.command.Family.atLeast;
import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.STALE;
import static io.redoubt.server.command.KeyRange.keyAt;
import static io.redoubt.server.command.key.KeyCommands.GENERIC;
import static java.util.Objects.requireNonNull;

import io.redoubt.proto.wire.Args;
import io.redoubt.proto.wire.Bytes;
import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.CommandException;
import io.redoubt.server.command.Context;
import io.redoubt.server.command.Family;
import io.redoubt.server.command.Parse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/**
 * OBJECT and MEMORY USAGE: how a value is held. Values are never shared, and uses are those that
 * the leader has seen.
 */
public final class ObjectCommands {
  private static final String SWITCHING =
      " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.";
  private static final String NO_IDLE_TIME =
      "ERR An LFU maxmemory policy is selected, idle time not tracked." + SWITCHING;
  private static final String NO_FREQUENCY =
      "ERR An LFU maxmemory policy is not selected, access frequency not tracked." + SWITCHING;

  private static final Reply HELP =
      Reply.array(
          """
          OBJECT <subcommand> [<key>]. Subcommands are:
          ENCODING <key>
              The name of the form in which the key's value is held.
          FREQ <key>
              How often the key is used, on a logarithmic scale. Needs an LFU policy.
          IDLETIME <key>
              The seconds since the key was last used. Needs a policy other than LFU.
          REFCOUNT <key>
              1 if the key exists: values are never shared.
          HELP
              This text.
          """
              .lines()
              .<Reply>map(Reply.Status::new)
              .toList());

  public static final List<Command> ROWS =
      List.of(
          describe(
              "encoding",
              (context, key) -> Reply.text(requireNonNull(context.db().find(key)).encoding())),
          describe("refcount", (context, key) -> Reply.ONE),
          describe("idletime", ObjectCommands::idleTime),
          describe("freq", ObjectCommands::frequency),
          new Family("server")
              .read("memory|usage", atLeast(3), keyAt(2), ObjectCommands::memoryUsage),
          GENERIC.gathered(
              "object|help",
              exactly(2),
              (groups, args) -> CompletableFuture.completedFuture(HELP),
              (context, args) -> HELP,
              LOADING,
              STALE));

  private ObjectCommands() {}

  /** The figure takes constant time, so SAMPLES is checked and has no effect. */
  private static Reply memoryUsage(Context context, Args args) {
    for (int i = 3; i < args.size(); i += 2) {
      if (!args.get(i).is("samples") || Parse.integer(Parse.operand(args, i + 1)) < 0) {
        throw CommandException.syntax();
      }
    }
    long bytes = context.db().footprint(args.get(2));
    return bytes == 0 ? Reply.NIL : Reply.of(bytes);
  }

  private static Reply idleTime(Context context, Bytes key) {
    return context.limits().policy().countsAccesses()
        ? new Reply.Refusal(NO_IDLE_TIME)
        : Reply.of(context.db().useOf(key).idleMillis() / 1000);
  }

  private static Reply frequency(Context context, Bytes key) {
    return context.limits().policy().countsAccesses()
        ? Reply.of(context.db().useOf(key).frequency())
        : new Reply.Refusal(NO_FREQUENCY);
  }

  private static Command describe(
      String subcommand, BiFunction<Context, Bytes, Reply> description) {
    return GENERIC.read(
        "object|" + subcommand,
        exactly(3),
        keyAt(2),
        (context, args) ->
            context.db().contains(args.get(2))
                ? description.apply(context, args.get(2))
                : Reply.NIL);
  }
}
