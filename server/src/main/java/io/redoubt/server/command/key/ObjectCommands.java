package io.redoubt.server.command.key;

import static io.redoubt.server.command.Family.exactly;
import static io.redoubt.server.command.Flag.LOADING;
import static io.redoubt.server.command.Flag.STALE;
import static io.redoubt.server.command.KeyRange.keyAt;
import static io.redoubt.server.command.key.KeyCommands.GENERIC;

import io.redoubt.proto.wire.Reply;
import io.redoubt.server.command.Command;
import io.redoubt.server.value.Value;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** OBJECT: how a value is held. Values are never shared, and accesses are not tracked. */
public final class ObjectCommands {
  private static final String NO_IDLE_TIME = "ERR Idle time is not tracked by this server";
  private static final String NO_FREQUENCY =
      "ERR An LFU maxmemory policy is not selected, access frequency not tracked. Please note that"
          + " when switching between policies at runtime LRU and LFU data will take some time to"
          + " adjust.";

  private static final Reply HELP =
      Reply.array(
          """
          OBJECT <subcommand> [<key>]. Subcommands are:
          ENCODING <key>
              The name of the form in which the key's value is held.
          FREQ <key>
              An error if the key exists: accesses are not counted.
          IDLETIME <key>
              An error if the key exists: accesses are not timed.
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
          describe("encoding", value -> Reply.text(value.encoding())),
          describe("refcount", value -> Reply.ONE),
          describe("idletime", value -> new Reply.Refusal(NO_IDLE_TIME)),
          describe("freq", value -> new Reply.Refusal(NO_FREQUENCY)),
          GENERIC.gathered(
              "object|help",
              exactly(2),
              (groups, args) -> CompletableFuture.completedFuture(HELP),
              (context, args) -> HELP,
              LOADING,
              STALE));

  private ObjectCommands() {}

  private static Command describe(String subcommand, Function<Value, Reply> description) {
    return GENERIC.read(
        "object|" + subcommand,
        exactly(3),
        keyAt(2),
        (context, args) -> {
          Value value = context.db().find(args.get(2));
          return value == null ? Reply.NIL : description.apply(value);
        });
  }
}
