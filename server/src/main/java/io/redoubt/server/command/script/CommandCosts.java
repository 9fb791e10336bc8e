package io.redoubt.server.command.script;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.command.Command;
import io.redoubt.server.keyspace.Database;
import java.util.Map;
import java.util.Set;

/**
 * What a command takes from a script's instruction budget before it runs. Its reply, its working
 * space and the growth that it causes are paid for afterwards, and work that only the command can
 * count as it is done.
 */
final class CommandCosts {
  private static final int CALL_STEPS = 100;
  private static final int ARGUMENT_STEPS = 20;
  private static final int STORED_BYTES_PER_STEP = 64;

  /** These may go through all that their keys hold, however small their reply is. */
  private static final Set<String> LINEAR =
      Set.of(
          ("bitcount bitop bitpos copy dump sdiff sdiffstore sinter sintercard"
                  + " sinterstore sort sort_ro sunion sunionstore zdiff zdiffstore zinter zintercard"
                  + " zinterstore zrangestore zunion zunionstore")
              .split(" "));

  /** These take far longer than a call whatever the data. */
  private static final Map<String, Integer> SURCHARGES =
      Map.of(
          "flushall", 50_000,
          "flushdb", 5_000,
          "randomkey", 2_000,
          "incrbyfloat", 2_000,
          "hincrbyfloat", 2_000);

  private CommandCosts() {}

  static long steps(Command command, Args args, Database db) {
    long steps =
        CALL_STEPS
            + (long) ARGUMENT_STEPS * args.size()
            + SURCHARGES.getOrDefault(command.name(), 0);
    return LINEAR.contains(command.name()) ? steps + stepsOverKeys(command, args, db) : steps;
  }

  private static long stepsOverKeys(Command command, Args args, Database db) {
    long bytes = 0;
    for (int i = command.keys().firstIn(args); i != 0; i = command.keys().after(i, args)) {
      bytes += db.footprint(args.get(i));
    }
    return bytes / STORED_BYTES_PER_STEP;
  }
}
