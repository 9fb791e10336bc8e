package io.redoubt.server.command.script;

import io.redoubt.proto.wire.Args;
import io.redoubt.server.command.Command;
import io.redoubt.server.command.Flag;
import io.redoubt.server.keyspace.Database;
import io.redoubt.server.value.Decimals;
import java.util.Map;
import java.util.Set;

/**
 * What a command takes from a script's instruction budget before it runs. Its reply, its working
 * space and the growth that it causes are paid for afterwards.
 */
final class CommandCosts {
  private static final int CALL_STEPS = 100;
  private static final int ARGUMENT_STEPS = 20;
  private static final int VISIT_STEPS = 10;
  private static final int STORED_BYTES_PER_STEP = 64;

  /** These may go through all that their keys hold, however small their reply is. */
  private static final Set<String> LINEAR =
      Set.of(
          ("bitcount bitop bitpos copy dump lcs linsert lpos lrem sdiff sdiffstore sinter sintercard"
                  + " sinterstore sort sort_ro sunion sunionstore zdiff zdiffstore zinter zintercard"
                  + " zinterstore zrangestore zunion zunionstore")
              .split(" "));

  private static final Set<String> SCANS = Set.of("scan", "hscan", "sscan", "zscan");

  /** These take far longer than a call whatever the data, or can with an extreme number. */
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
    if (command.is(Flag.FAST)) {
      return steps;
    }
    if (LINEAR.contains(command.name())) {
      return steps + stepsOverKeys(command, args, db);
    }
    if (SCANS.contains(command.name())) {
      long whole =
          command.keys().isEmpty() ? VISIT_STEPS * db.size() : stepsOverKeys(command, args, db);
      return steps + Math.min(whole, VISIT_STEPS * countOption(args));
    }
    return steps + (command.name().equals("keys") ? VISIT_STEPS * db.size() : 0);
  }

  private static long stepsOverKeys(Command command, Args args, Database db) {
    long bytes = 0;
    for (int i = command.keys().firstIn(args); i != 0; i = command.keys().after(i, args)) {
      bytes += db.footprint(args.get(i));
    }
    return bytes / STORED_BYTES_PER_STEP;
  }

  private static long countOption(Args args) {
    long count = 0;
    for (int i = 2; i + 1 < args.size(); i++) {
      if (args.get(i).is("count")) {
        count = Math.max(count, Decimals.parseLong(args.get(i + 1)).orElse(0));
      }
    }
    return Math.min(count, Integer.MAX_VALUE);
  }
}
