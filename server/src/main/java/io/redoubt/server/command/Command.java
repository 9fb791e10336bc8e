package io.redoubt.server.command;

import io.redoubt.proto.wire.Args;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A row of the command table. It drives arity checks, routing, the choice of path, and COMMAND.
 *
 * @param name in lower case; a subcommand is named like {@code object|encoding}
 * @param arity the number of parts with the name; if negative, at least that many
 * @param family as COMMAND DOCS names it, such as {@code string} or {@code generic}
 * @param gather present for a data command with no keys, which concerns every group
 */
public record Command(
    String name,
    int arity,
    Set<Flag> flags,
    KeyRange keys,
    String family,
    Handler handler,
    @Nullable Gather gather) {

  public Command {
    flags = flags.isEmpty() ? EnumSet.noneOf(Flag.class) : EnumSet.copyOf(flags);
    if (keys.countAt() > 0) {
      flags.add(Flag.MOVABLEKEYS);
    }
  }

  /** Whether a leader may be able to answer without the log. */
  public boolean maySkipLog() {
    return is(Flag.READONLY) || handler instanceof Handler.OftenIdle;
  }

  /** Whether a group may park the command. Nothing may follow it in its lane until it ends. */
  public boolean mayWait(Args args) {
    return is(Flag.BLOCKING)
        && (!(handler instanceof Handler.SometimesBlocking blocking)
            || blocking.asksToWait().test(args));
  }

  public boolean is(Flag flag) {
    return flags.contains(flag);
  }

  public boolean accepts(int parts) {
    return arity < 0 ? parts >= -arity : parts == arity;
  }
}
